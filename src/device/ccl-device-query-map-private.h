/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The rows of ccl_devquery_info_map, in strcmp() order. The linker copies that table into programs
 * that use it, so no row can be added or removed. */

#pragma once

#define CL_DEVICE_DRIVER_VERSION CL_DRIVER_VERSION

#define NEEDS_AMD "cl_amd_device_attribute_query"
#define NEEDS_FISSION "cl_ext_device_fission"
#define NEEDS_NV "cl_nv_device_attribute_query"

/* X (name, type, units, needs, description). `needs` lists alternatives, and a device supports the
 * query if it has any of them: a version of OpenCL, an extension, or "extension:version". */
#define CCL_MAP_QUERIES(X)                                                                         \
  X (ADDRESS_BITS, uint, "bits", "1.0", "Width of an address")                                     \
  X (AFFINITY_DOMAINS_EXT, affinities_ext, "", NEEDS_FISSION,                                      \
     "Affinity domains by which it can be split")                                                  \
  X (AVAILABLE, boolean, "", "1.0", "Whether it can be used now")                                  \
  X (BOARD_NAME_AMD, text, "", NEEDS_AMD, "Name of the board")                                     \
  X (BUILT_IN_KERNELS, text, "", "1.2", "Kernels built into the device")                           \
  X (COMPILER_AVAILABLE, boolean, "", "1.0", "Whether it can compile source")                      \
  X (COMPUTE_CAPABILITY_MAJOR_NV, uint, "", NEEDS_NV, "Major CUDA compute capability")             \
  X (COMPUTE_CAPABILITY_MINOR_NV, uint, "", NEEDS_NV, "Minor CUDA compute capability")             \
  X (COMPUTE_UNITS_BITFIELD_ARM, hex, "", "cl_arm_core_id cl_arm_get_core_id",                     \
     "Mask of the compute units present")                                                          \
  X (DOUBLE_FP_CONFIG, fp_config, "", "1.2 cl_khr_fp64 cl_amd_fp64",                               \
     "Abilities in double precision")                                                              \
  X (DRIVER_VERSION, text, "", "1.0", "Version of the driver")                                     \
  X (ENDIAN_LITTLE, boolean, "", "1.0", "Whether it is little-endian")                             \
  X (ERROR_CORRECTION_SUPPORT, boolean, "", "1.0", "Whether its memory corrects errors")           \
  X (EXECUTION_CAPABILITIES, execution, "", "1.0", "Kinds of kernel that it runs")                 \
  X (EXTENSIONS, text, "", "1.0", "Extensions of the device")                                      \
  X (EXT_MEM_PADDING_IN_BYTES_QCOM, size_bytes, "", "cl_qcom_ext_host_ptr",                        \
     "Padding after external memory")                                                              \
  X (GLOBAL_FREE_MEMORY_AMD, free_memory, "", NEEDS_AMD, "Free global memory")                     \
  X (GLOBAL_MEM_CACHELINE_SIZE, uint_bytes, "", "1.0", "Line size of the global memory cache")     \
  X (GLOBAL_MEM_CACHE_SIZE, ulong_bytes, "", "1.0", "Size of the global memory cache")             \
  X (GLOBAL_MEM_CACHE_TYPE, cache_type, "", "1.0", "Kind of global memory cache")                  \
  X (GLOBAL_MEM_CHANNELS_AMD, uint, "", NEEDS_AMD, "Channels of global memory")                    \
  X (GLOBAL_MEM_CHANNEL_BANKS_AMD, uint, "", NEEDS_AMD, "Banks in a global memory channel")        \
  X (GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD, uint, "", NEEDS_AMD, "Width of a global memory bank")      \
  X (GLOBAL_MEM_SIZE, ulong_bytes, "", "1.0", "Size of global memory")                             \
  X (GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_bytes, "", "2.0",                                  \
     "Preferred total of global variables")                                                        \
  X (GPU_OVERLAP_NV, boolean, "", NEEDS_NV, "Whether it can copy while a kernel runs")             \
  X (HALF_FP_CONFIG, fp_config, "", "cl_khr_fp16", "Abilities in half precision")                  \
  X (HOST_UNIFIED_MEMORY, boolean, "", "1.1", "Whether it shares the host's memory")               \
  X (IL_VERSION, text, "", "2.1 cl_khr_il_program", "Intermediate languages that it takes")        \
  X (IMAGE2D_MAX_HEIGHT, size, "px", "1.0", "Greatest height of a 2D image")                       \
  X (IMAGE2D_MAX_WIDTH, size, "px", "1.0", "Greatest width of a 2D image")                         \
  X (IMAGE3D_MAX_DEPTH, size, "px", "1.0", "Greatest depth of a 3D image")                         \
  X (IMAGE3D_MAX_HEIGHT, size, "px", "1.0", "Greatest height of a 3D image")                       \
  X (IMAGE3D_MAX_WIDTH, size, "px", "1.0", "Greatest width of a 3D image")                         \
  X (IMAGE_BASE_ADDRESS_ALIGNMENT, uint, "px", "2.0 cl_khr_image2d_from_buffer",                   \
     "Alignment of a buffer behind a 2D image")                                                    \
  X (IMAGE_MAX_ARRAY_SIZE, size, "images", "1.2", "Longest image array")                           \
  X (IMAGE_MAX_BUFFER_SIZE, size, "px", "1.2", "Longest 1D image in a buffer")                     \
  X (IMAGE_PITCH_ALIGNMENT, uint, "px", "2.0 cl_khr_image2d_from_buffer",                          \
     "Row alignment of a 2D image in a buffer")                                                    \
  X (IMAGE_SUPPORT, boolean, "", "1.0", "Whether it has images")                                   \
  X (INTEGRATED_MEMORY_NV, boolean, "", NEEDS_NV, "Whether its memory is the host's")              \
  X (KERNEL_EXEC_TIMEOUT_NV, boolean, "", NEEDS_NV, "Whether kernels have a time limit")           \
  X (LINKER_AVAILABLE, boolean, "", "1.2", "Whether it can link programs")                         \
  X (LOCAL_MEM_BANKS_AMD, uint, "", NEEDS_AMD, "Banks of local memory")                            \
  X (LOCAL_MEM_SIZE, ulong_bytes, "", "1.0", "Size of local memory")                               \
  X (LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD, uint_bytes, "", NEEDS_AMD,                               \
     "Local memory in a compute unit")                                                             \
  X (LOCAL_MEM_TYPE, local_type, "", "1.0", "Where local memory is kept")                          \
  X (MAX_ATOMIC_COUNTERS_EXT, uint, "", "cl_ext_atomic_counters_32 cl_ext_atomic_counters_64",     \
     "Most atomic counters")                                                                       \
  X (MAX_CLOCK_FREQUENCY, uint, "MHz", "1.0", "Highest clock frequency")                           \
  X (MAX_COMPUTE_UNITS, uint, "", "1.0", "Number of compute units")                                \
  X (MAX_CONSTANT_ARGS, uint, "", "1.0", "Most constant arguments of a kernel")                    \
  X (MAX_CONSTANT_BUFFER_SIZE, ulong_bytes, "", "1.0", "Largest constant buffer")                  \
  X (MAX_GLOBAL_VARIABLE_SIZE, size_bytes, "", "2.0", "Largest global variable")                   \
  X (MAX_MEM_ALLOC_SIZE, ulong_bytes, "", "1.0", "Largest memory object")                          \
  X (MAX_NAMED_BARRIER_COUNT_KHR, uint, "", "cl_khr_subgroup_named_barrier",                       \
     "Most named barriers in a work-group")                                                        \
  X (MAX_NUM_SUB_GROUPS, uint, "", "2.1", "Most sub-groups in a work-group")                       \
  X (MAX_ON_DEVICE_EVENTS, uint, "", "2.0", "Most events of a queue on the device")                \
  X (MAX_ON_DEVICE_QUEUES, uint, "", "2.0", "Most queues on the device")                           \
  X (MAX_PARAMETER_SIZE, size_bytes, "", "1.0", "Largest total of a kernel's arguments")           \
  X (MAX_PIPE_ARGS, uint, "", "2.0", "Most pipe arguments of a kernel")                            \
  X (MAX_READ_IMAGE_ARGS, uint, "images", "1.0", "Most images that a kernel reads")                \
  X (MAX_READ_WRITE_IMAGE_ARGS, uint, "", "2.0", "Most images that a kernel reads and writes")     \
  X (MAX_SAMPLERS, uint, "samplers", "1.0", "Most samplers in a kernel")                           \
  X (MAX_WORK_GROUP_SIZE, size, "work-items", "1.0", "Largest work-group")                         \
  X (MAX_WORK_ITEM_DIMENSIONS, uint, "", "1.0", "Most dimensions of a range")                      \
  X (MAX_WORK_ITEM_SIZES, sizes, "", "1.0", "Largest work-group along each dimension")             \
  X (MAX_WRITE_IMAGE_ARGS, uint, "images", "1.0", "Most images that a kernel writes")              \
  X (MEM_BASE_ADDR_ALIGN, uint, "bits", "1.0", "Alignment of a sub-buffer")                        \
  X (MIN_DATA_TYPE_ALIGN_SIZE, uint_bytes, "", "1.0", "Least alignment that suits every type")     \
  X (NAME, text, "", "1.0", "Name of the device")                                                  \
  X (NATIVE_VECTOR_WIDTH_CHAR, uint, "", "1.1", "Native width of char vectors")                    \
  X (NATIVE_VECTOR_WIDTH_DOUBLE, uint, "", "1.1", "Native width of double vectors")                \
  X (NATIVE_VECTOR_WIDTH_FLOAT, uint, "", "1.1", "Native width of float vectors")                  \
  X (NATIVE_VECTOR_WIDTH_HALF, uint, "", "1.1", "Native width of half vectors")                    \
  X (NATIVE_VECTOR_WIDTH_INT, uint, "", "1.1", "Native width of int vectors")                      \
  X (NATIVE_VECTOR_WIDTH_LONG, uint, "", "1.1", "Native width of long vectors")                    \
  X (NATIVE_VECTOR_WIDTH_SHORT, uint, "", "1.1", "Native width of short vectors")                  \
  X (OPENCL_C_VERSION, text, "", "1.1", "Version of the kernel language")                          \
  X (PAGE_SIZE_QCOM, size_bytes, "", "cl_qcom_ext_host_ptr", "Size of a memory page")              \
  X (PARENT_DEVICE, handle, "", "1.2", "Device from which it was split")                           \
  X (PARENT_DEVICE_EXT, handle, "", NEEDS_FISSION, "Device from which it was split")               \
  X (PARTITION_AFFINITY_DOMAIN, affinities, "", "1.2",                                             \
     "Affinity domains by which it can be split")                                                  \
  X (PARTITION_MAX_SUB_DEVICES, uint, "devices", "1.2", "Most sub-devices")                        \
  X (PARTITION_PROPERTIES, schemes, "", "1.2", "Ways in which it can be split")                    \
  X (PARTITION_STYLE_EXT, partition_ext, "", NEEDS_FISSION, "How it was split from its parent")    \
  X (PARTITION_TYPE, partition, "", "1.2", "How it was split from its parent")                     \
  X (PARTITION_TYPES_EXT, schemes_ext, "", NEEDS_FISSION, "Ways in which it can be split")         \
  X (PIPE_MAX_ACTIVE_RESERVATIONS, uint, "", "2.0", "Most reservations of a work-item on a pipe")  \
  X (PIPE_MAX_PACKET_SIZE, uint_bytes, "", "2.0", "Largest packet of a pipe")                      \
  X (PLATFORM, handle, "", "1.0", "Handle of its platform")                                        \
  X (PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, uint_bytes, "", "2.0", "Best alignment of global atomics") \
  X (PREFERRED_INTEROP_USER_SYNC, boolean, "", "1.2",                                              \
     "Whether users should synchronize shared objects")                                            \
  X (PREFERRED_LOCAL_ATOMIC_ALIGNMENT, uint_bytes, "", "2.0", "Best alignment of local atomics")   \
  X (PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, uint_bytes, "", "2.0", "Best alignment of SVM atomics")  \
  X (PREFERRED_VECTOR_WIDTH_CHAR, uint, "", "1.0", "Best width of char vectors")                   \
  X (PREFERRED_VECTOR_WIDTH_DOUBLE, uint, "", "1.0", "Best width of double vectors")               \
  X (PREFERRED_VECTOR_WIDTH_FLOAT, uint, "", "1.0", "Best width of float vectors")                 \
  X (PREFERRED_VECTOR_WIDTH_HALF, uint, "", "1.1", "Best width of half vectors")                   \
  X (PREFERRED_VECTOR_WIDTH_INT, uint, "", "1.0", "Best width of int vectors")                     \
  X (PREFERRED_VECTOR_WIDTH_LONG, uint, "", "1.0", "Best width of long vectors")                   \
  X (PREFERRED_VECTOR_WIDTH_SHORT, uint, "", "1.0", "Best width of short vectors")                 \
  X (PRINTF_BUFFER_SIZE, size_bytes, "", "1.2", "Room for the output of a kernel's printf")        \
  X (PROFILE, text, "", "1.0", "Full or embedded profile")                                         \
  X (PROFILING_TIMER_OFFSET_AMD, size, "ns", NEEDS_AMD,                                            \
     "Offset of the profiling clock from the epoch")                                               \
  X (PROFILING_TIMER_RESOLUTION, size, "ns", "1.0", "Resolution of the profiling clock")           \
  X (QUEUE_ON_DEVICE_MAX_SIZE, uint_bytes, "", "2.0", "Largest queue on the device")               \
  X (QUEUE_ON_DEVICE_PREFERRED_SIZE, uint_bytes, "", "2.0", "Best size of a queue on the device")  \
  X (QUEUE_ON_DEVICE_PROPERTIES, queue, "", "2.0",                                                 \
     "Properties that a queue on the device can have")                                             \
  X (QUEUE_ON_HOST_PROPERTIES, queue, "", "1.0", "Properties that a queue on the host can have")   \
  X (QUEUE_PROPERTIES, queue, "", "1.0", "Properties that a queue can have")                       \
  X (REFERENCE_COUNT, uint, "", "1.2", "References to the device")                                 \
  X (REFERENCE_COUNT_EXT, uint, "", NEEDS_FISSION, "References to the device")                     \
  X (REGISTERS_PER_BLOCK_NV, uint, "", NEEDS_NV, "32-bit registers of a work-group")               \
  X (SIMD_INSTRUCTION_WIDTH_AMD, uint, "", NEEDS_AMD, "Width of a SIMD instruction")               \
  X (SIMD_PER_COMPUTE_UNIT_AMD, uint, "", NEEDS_AMD, "SIMD units in a compute unit")               \
  X (SIMD_WIDTH_AMD, uint, "", NEEDS_AMD, "Width of a SIMD unit")                                  \
  X (SINGLE_FP_CONFIG, fp_config, "", "1.0", "Abilities in single precision")                      \
  X (SPIR_VERSIONS, text, "", "cl_khr_spir", "Versions of SPIR that it takes")                     \
  X (SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, boolean, "", "2.1",                                   \
     "Whether sub-groups advance independently")                                                   \
  X (SVM_CAPABILITIES, svm, "", "2.0 cl_amd_svm", "Kinds of shared virtual memory")                \
  X (SVM_CAPABILITIES_ARM, svm, "", "cl_arm_shared_virtual_memory",                                \
     "Kinds of shared virtual memory")                                                             \
  X (TERMINATE_CAPABILITY_KHR, terminate, "", "cl_khr_terminate_context",                          \
     "What can be terminated")                                                                     \
  X (THREAD_TRACE_SUPPORTED_AMD, boolean, "", NEEDS_AMD, "Whether threads can be traced")          \
  X (TOPOLOGY_AMD, topology, "", NEEDS_AMD, "Place on the PCI bus")                                \
  X (TYPE, device_type, "", "1.0", "Kind of device")                                               \
  X (VENDOR, text, "", "1.0", "Maker of the device")                                               \
  X (VENDOR_ID, hex, "", "1.0", "Number of the maker")                                             \
  X (VERSION, text, "", "1.0", "Version of OpenCL that the device supports")                       \
  X (WARP_SIZE_NV, uint, "", NEEDS_NV, "Work-items in a warp")                                     \
  X (WAVEFRONT_WIDTH_AMD, uint, "", NEEDS_AMD, "Work-items in a wavefront")
