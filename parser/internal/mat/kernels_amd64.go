package mat

import "golang.org/x/sys/cpu"

// accelerate returns set, followed by each improvement that the processor allows.
func accelerate(set kernelSet) []kernelSet {
	sets := []kernelSet{set}
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return sets
	}
	set.name, set.floats, set.bytes = "AVX2", floatsAVX2, bytesAVX2
	set.round, set.addBytes, set.adam, set.gelu = roundAVX2, addBytesAVX2, adamAVX2, geluAVX2
	set.cellForward, set.cellBackward = cellForwardAVX2, cellBackwardAVX2
	sets = append(sets, set)
	if cpu.X86.HasAVXVNNI {
		set.name, set.bytes = "AVX-VNNI", bytesAVXVNNI
		sets = append(sets, set)
	}
	if !cpu.X86.HasAVX512F {
		return sets
	}
	set.name, set.floats = "AVX-512", floatsAVX512
	set.addBytes, set.adam, set.gelu = addBytesAVX512, adamAVX512, geluAVX512
	set.cellForward, set.cellBackward = cellForwardAVX512, cellBackwardAVX512
	sets = append(sets, set)
	if !cpu.X86.HasAVX512VNNI {
		return sets
	}
	set.name, set.bytes = "AVX-512 VNNI", bytesAVX512
	return append(sets, set)
}
