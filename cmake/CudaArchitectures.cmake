# Which GPUs get native code. Each function sets RESULT to a value for CMAKE_CUDA_ARCHITECTURES.

# The numbers, such as 90 for sm_90, that this nvcc can compile for, from Turing on.
function(twinray_known_architectures result)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(FILTER known INCLUDE REGEX "^(75|[89][0-9]|[0-9][0-9][0-9])$")
  list(SORT known COMPARE NATURAL)
  set(${result} ${known} PARENT_SCOPE)
endfunction()

# A card runs the code of any earlier one of its family, so the first of each serves. PTX is for families to come.
function(twinray_architectures_of_every_gpu result)
  twinray_known_architectures(known)
  list(FILTER known INCLUDE REGEX "^75$|0$")
  list(POP_BACK known newest)
  list(TRANSFORM known APPEND -real)
  set(${result} ${known} ${newest} PARENT_SCOPE)
endfunction()

# Native code for the cards in this machine or, if it has none, for Hopper. The driver compiles the PTX for any other.
function(twinray_architectures_of_present_gpus result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
  list(TRANSFORM cards REPLACE "\\." "")
  twinray_known_architectures(known)

  set(native "")
  foreach(architecture IN LISTS known)
    if(architecture IN_LIST cards)
      list(APPEND native ${architecture}-real)
    endif()
  endforeach()
  if(NOT native)
    set(native 90-real)
  endif()
  set(${result} 75-virtual ${native} PARENT_SCOPE)
endfunction()
