/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The queries that ccl_devquery_info_map lacks, in any order. The columns are the same, with the
 * constant's value second, since the headers in use may be older than the query. */

#pragma once

#include "device/ccl-device-query-map-private.h"

#define NEEDS_AVC "cl_intel_device_side_avc_motion_estimation"
#define NEEDS_INTEL "cl_intel_device_attribute_query"
#define NEEDS_USM "cl_intel_unified_shared_memory"
#define NEEDS_VERSIONING "cl_khr_extended_versioning"

#define CCL_NEWER_QUERIES(X)                                                                       \
  X (NUMERIC_VERSION, 0x105E, version, "", "3.0 cl_khr_extended_versioning",                       \
     "Version of the device, as numbers")                                                          \
  X (EXTENSIONS_WITH_VERSION, 0x1060, name_versions, "", "3.0 cl_khr_extended_versioning",         \
     "Extensions, with their versions")                                                            \
  X (ILS_WITH_VERSION, 0x1061, name_versions, "", "3.0 cl_khr_extended_versioning",                \
     "Intermediate languages, with their versions")                                                \
  X (BUILT_IN_KERNELS_WITH_VERSION, 0x1062, name_versions, "", "3.0 cl_khr_extended_versioning",   \
     "Built-in kernels, with their versions")                                                      \
  X (ATOMIC_MEMORY_CAPABILITIES, 0x1063, atomics, "", "3.0",                                       \
     "Orders and scopes of atomic operations")                                                     \
  X (ATOMIC_FENCE_CAPABILITIES, 0x1064, atomics, "", "3.0", "Orders and scopes of fences")         \
  X (NON_UNIFORM_WORK_GROUP_SUPPORT, 0x1065, boolean, "", "3.0",                                   \
     "Whether work-groups may differ in size")                                                     \
  X (OPENCL_C_ALL_VERSIONS, 0x1066, name_versions, "", "3.0",                                      \
     "Every version of the kernel language")                                                       \
  X (PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 0x1067, size, "work-items", "3.0",                        \
     "Best multiple for a work-group's size")                                                      \
  X (WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, 0x1068, boolean, "", "3.0",                          \
     "Whether it has work-group functions")                                                        \
  X (GENERIC_ADDRESS_SPACE_SUPPORT, 0x1069, boolean, "", "3.0",                                    \
     "Whether it has the generic address space")                                                   \
  X (OPENCL_C_FEATURES, 0x106F, name_versions, "", "3.0",                                          \
     "Optional features of the kernel language")                                                   \
  X (DEVICE_ENQUEUE_CAPABILITIES, 0x1070, enqueue, "", "3.0", "How kernels can enqueue kernels")   \
  X (PIPE_SUPPORT, 0x1071, boolean, "", "3.0", "Whether it has pipes")                             \
  X (LATEST_CONFORMANCE_VERSION_PASSED, 0x1072, text, "", "3.0",                                   \
     "Latest conformance suite that it passed")                                                    \
  X (IL_VERSION_KHR, 0x105B, text, "", "cl_khr_il_program",                                        \
     "Intermediate languages that it takes")                                                       \
  X (IMAGE_PITCH_ALIGNMENT_KHR, 0x104A, uint, "px", "cl_khr_image2d_from_buffer",                  \
     "Row alignment of a 2D image in a buffer")                                                    \
  X (IMAGE_BASE_ADDRESS_ALIGNMENT_KHR, 0x104B, uint, "px", "cl_khr_image2d_from_buffer",           \
     "Alignment of a buffer behind a 2D image")                                                    \
  X (NUMERIC_VERSION_KHR, 0x105E, version, "", NEEDS_VERSIONING,                                   \
     "Version of the device, as numbers")                                                          \
  X (OPENCL_C_NUMERIC_VERSION_KHR, 0x105F, version, "", NEEDS_VERSIONING,                          \
     "Version of the kernel language, as numbers")                                                 \
  X (EXTENSIONS_WITH_VERSION_KHR, 0x1060, name_versions, "", NEEDS_VERSIONING,                     \
     "Extensions, with their versions")                                                            \
  X (ILS_WITH_VERSION_KHR, 0x1061, name_versions, "", NEEDS_VERSIONING,                            \
     "Intermediate languages, with their versions")                                                \
  X (BUILT_IN_KERNELS_WITH_VERSION_KHR, 0x1062, name_versions, "", NEEDS_VERSIONING,               \
     "Built-in kernels, with their versions")                                                      \
  X (UUID_KHR, 0x106A, uuid, "", "cl_khr_device_uuid",                                             \
     "Universally unique identifier of the device")                                                \
  X (DRIVER_UUID_KHR, 0x106B, uuid, "", "cl_khr_device_uuid",                                      \
     "Universally unique identifier of the driver")                                                \
  X (LUID_VALID_KHR, 0x106C, boolean, "", "cl_khr_device_uuid",                                    \
     "Whether it has a locally unique identifier")                                                 \
  X (LUID_KHR, 0x106D, uuid, "", "cl_khr_device_uuid", "Locally unique identifier of the device")  \
  X (NODE_MASK_KHR, 0x106E, hex, "", "cl_khr_device_uuid", "Its node in a linked adapter")         \
  X (PCI_BUS_INFO_KHR, 0x410F, pci, "", "cl_khr_pci_bus_info", "Place on the PCI bus")             \
  X (COMMAND_BUFFER_CAPABILITIES_KHR, 0x12A9, command_buffer, "", "cl_khr_command_buffer",         \
     "Abilities of command buffers")                                                               \
  X (COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, 0x12AA, queue, "", "cl_khr_command_buffer",     \
     "Queue properties that command buffers need")                                                 \
  X (COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR, 0x129A, queue, "",                             \
     "cl_khr_command_buffer:0.9.6", "Queue properties that command buffers allow")                 \
  X (COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR, 0x12AB, uint, "devices",                                 \
     "cl_khr_command_buffer_multi_device", "Number of devices it can synchronize with")            \
  X (COMMAND_BUFFER_SYNC_DEVICES_KHR, 0x12AC, handles, "", "cl_khr_command_buffer_multi_device",   \
     "Devices it can synchronize with")                                                            \
  X (MUTABLE_DISPATCH_CAPABILITIES_KHR, 0x12B0, mutable_dispatch, "",                              \
     "cl_khr_command_buffer_mutable_dispatch", "What can change in a recorded launch")             \
  X (INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, 0x1073, dot_inputs, "", "cl_khr_integer_dot_product",   \
     "Inputs of integer dot products")                                                             \
  X (INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR, 0x1074, dot_speed, "",                  \
     "cl_khr_integer_dot_product:2.0.0", "Fast 8-bit dot products")                                \
  X (INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR, 0x1075, dot_speed, "",         \
     "cl_khr_integer_dot_product:2.0.0", "Fast packed 8-bit dot products")                         \
  X (EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, 0x204F, memory_handles, "",                          \
     "cl_khr_external_memory", "Memory handles that it imports")                                   \
  X (EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR, 0x2052, memory_handles, "",     \
     "cl_khr_external_memory:0.9.3", "Memory handles whose images it takes as linear")             \
  X (SEMAPHORE_TYPES_KHR, 0x204C, semaphores, "", "cl_khr_semaphore cl_khr_external_semaphore",    \
     "Kinds of semaphore")                                                                         \
  X (SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, 0x204D, semaphore_handles, "",                             \
     "cl_khr_external_semaphore", "Semaphore handles that it imports")                             \
  X (SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, 0x204E, semaphore_handles, "",                             \
     "cl_khr_external_semaphore", "Semaphore handles that it exports")                             \
  X (KERNEL_CLOCK_CAPABILITIES_KHR, 0x1076, kernel_clock, "", "cl_khr_kernel_clock",               \
     "Clocks that a kernel can read")                                                              \
  X (SPIRV_EXTENDED_INSTRUCTION_SETS_KHR, 0x12B9, strings, "", "cl_khr_spirv_queries",             \
     "SPIR-V instruction sets that it takes")                                                      \
  X (SPIRV_EXTENSIONS_KHR, 0x12BA, strings, "", "cl_khr_spirv_queries",                            \
     "SPIR-V extensions that it takes")                                                            \
  X (SPIRV_CAPABILITIES_KHR, 0x12BB, uints, "", "cl_khr_spirv_queries",                            \
     "SPIR-V capabilities that it has")                                                            \
  X (CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, 0x4230, version, "", "cl_ext_cxx_for_opencl",             \
     "Version of the C++ kernel language")                                                         \
  X (HALF_FP_ATOMIC_CAPABILITIES_EXT, 0x4233, fp_atomics, "", "cl_ext_float_atomics",              \
     "Atomic operations in half precision")                                                        \
  X (SINGLE_FP_ATOMIC_CAPABILITIES_EXT, 0x4231, fp_atomics, "", "cl_ext_float_atomics",            \
     "Atomic operations in single precision")                                                      \
  X (DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, 0x4232, fp_atomics, "", "cl_ext_float_atomics",            \
     "Atomic operations in double precision")                                                      \
  X (GFXIP_MAJOR_AMD, 0x404A, uint, "", NEEDS_AMD, "Major version of the graphics core")           \
  X (GFXIP_MINOR_AMD, 0x404B, uint, "", NEEDS_AMD, "Minor version of the graphics core")           \
  X (AVAILABLE_ASYNC_QUEUES_AMD, 0x404C, uint, "", NEEDS_AMD, "Number of asynchronous queues")     \
  X (PREFERRED_WORK_GROUP_SIZE_AMD, 0x4030, size, "work-items", NEEDS_AMD,                         \
     "Best size of a work-group")                                                                  \
  X (MAX_WORK_GROUP_SIZE_AMD, 0x4031, size, "work-items", NEEDS_AMD,                               \
     "Largest work-group that can be required")                                                    \
  X (PREFERRED_CONSTANT_BUFFER_SIZE_AMD, 0x4033, size_bytes, "", NEEDS_AMD,                        \
     "Best size of a constant buffer")                                                             \
  X (PCIE_ID_AMD, 0x4034, hex, "", NEEDS_AMD, "PCI identifier of the device")                      \
  X (JOB_SLOTS_ARM, 0x41E0, hex, "", "cl_arm_job_slot_selection", "Mask of the job slots")         \
  X (SCHEDULING_CONTROLS_CAPABILITIES_ARM, 0x41E4, scheduling, "", "cl_arm_scheduling_controls",   \
     "What can be tuned in scheduling")                                                            \
  X (SUPPORTED_REGISTER_ALLOCATIONS_ARM, 0x41EB, uints, "", "cl_arm_scheduling_controls",          \
     "Numbers of registers that can be asked for")                                                 \
  X (MAX_WARP_COUNT_ARM, 0x41EA, uint, "", "cl_arm_scheduling_controls",                           \
     "Most warps in a compute unit")                                                               \
  X (CONTROLLED_TERMINATION_CAPABILITIES_ARM, 0x41EE, termination, "",                             \
     "cl_arm_controlled_kernel_termination", "How a kernel can end early")                         \
  X (MEMORY_CAPABILITIES_IMG, 0x40D8, memory_img, "", "cl_img_mem_properties",                     \
     "Ways to allocate memory")                                                                    \
  X (IP_VERSION_INTEL, 0x4250, hex, "", NEEDS_INTEL, "Version of the hardware")                    \
  X (ID_INTEL, 0x4251, hex, "", NEEDS_INTEL, "PCI identifier of the device")                       \
  X (NUM_SLICES_INTEL, 0x4252, uint, "", NEEDS_INTEL, "Number of slices")                          \
  X (NUM_SUB_SLICES_PER_SLICE_INTEL, 0x4253, uint, "", NEEDS_INTEL, "Sub-slices in a slice")       \
  X (NUM_EUS_PER_SUB_SLICE_INTEL, 0x4254, uint, "", NEEDS_INTEL, "Execution units in a sub-slice") \
  X (NUM_THREADS_PER_EU_INTEL, 0x4255, uint, "", NEEDS_INTEL, "Threads in an execution unit")      \
  X (FEATURE_CAPABILITIES_INTEL, 0x4256, features, "", NEEDS_INTEL, "Optional instructions")       \
  X (ME_VERSION_INTEL, 0x407E, uint, "", "cl_intel_advanced_motion_estimation",                    \
     "Version of motion estimation")                                                               \
  X (AVC_ME_VERSION_INTEL, 0x410B, uint, "", NEEDS_AVC, "Version of AVC motion estimation")        \
  X (AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL, 0x410C, boolean, "", NEEDS_AVC,                    \
     "Whether motion estimation allows samplers")                                                  \
  X (AVC_ME_SUPPORTS_PREEMPTION_INTEL, 0x410D, boolean, "", NEEDS_AVC,                             \
     "Whether motion estimation can be preempted")                                                 \
  X (NUM_SIMULTANEOUS_INTEROPS_INTEL, 0x4105, uint, "", "cl_intel_simultaneous_sharing",           \
     "Number of sets of APIs it shares with at once")                                              \
  X (SIMULTANEOUS_INTEROPS_INTEL, 0x4104, uints, "", "cl_intel_simultaneous_sharing",              \
     "Sets of APIs it shares with at once, each ending in 0")                                      \
  X (SUB_GROUP_SIZES_INTEL, 0x4108, sizes, "", "cl_intel_required_subgroup_size",                  \
     "Sizes of a sub-group")                                                                       \
  X (PLANAR_YUV_MAX_WIDTH_INTEL, 0x417E, size, "px", "cl_intel_planar_yuv",                        \
     "Greatest width of a planar YUV image")                                                       \
  X (PLANAR_YUV_MAX_HEIGHT_INTEL, 0x417F, size, "px", "cl_intel_planar_yuv",                       \
     "Greatest height of a planar YUV image")                                                      \
  X (HOST_MEM_CAPABILITIES_INTEL, 0x4190, usm, "", NEEDS_USM, "Access to unified host memory")     \
  X (DEVICE_MEM_CAPABILITIES_INTEL, 0x4191, usm, "", NEEDS_USM, "Access to unified device memory") \
  X (SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 0x4192, usm, "", NEEDS_USM,                      \
     "Access to memory shared with the host")                                                      \
  X (CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 0x4193, usm, "", NEEDS_USM,                       \
     "Access to memory shared with other devices")                                                 \
  X (SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, 0x4194, usm, "", NEEDS_USM,                             \
     "Access to the system's memory")                                                              \
  X (QUEUE_FAMILY_PROPERTIES_INTEL, 0x418B, queue_families, "", "cl_intel_command_queue_families", \
     "Families of queues")                                                                         \
  X (ATTRIBUTE_ASYNC_ENGINE_COUNT_NV, 0x4007, uint, "", NEEDS_NV, "Number of copy engines")        \
  X (PCI_BUS_ID_NV, 0x4008, uint, "", NEEDS_NV, "PCI bus")                                         \
  X (PCI_SLOT_ID_NV, 0x4009, uint, "", NEEDS_NV, "PCI slot")                                       \
  X (PCI_DOMAIN_ID_NV, 0x400A, uint, "", NEEDS_NV, "PCI domain")

#define CCL_PLATFORM_QUERIES(X)                                                                    \
  X (PLATFORM_PROFILE, 0x0900, text, "", "1.0", "Full or embedded profile")                        \
  X (PLATFORM_VERSION, 0x0901, text, "", "1.0", "Version of OpenCL that the platform supports")    \
  X (PLATFORM_NAME, 0x0902, text, "", "1.0", "Name of the platform")                               \
  X (PLATFORM_VENDOR, 0x0903, text, "", "1.0", "Maker of the platform")                            \
  X (PLATFORM_EXTENSIONS, 0x0904, text, "", "1.0", "Extensions of the platform")                   \
  X (PLATFORM_HOST_TIMER_RESOLUTION, 0x0905, size, "ns", "2.1", "Resolution of the host's clock")  \
  X (PLATFORM_NUMERIC_VERSION, 0x0906, version, "", "3.0 cl_khr_extended_versioning",              \
     "Version of the platform, as numbers")                                                        \
  X (PLATFORM_EXTENSIONS_WITH_VERSION, 0x0907, name_versions, "",                                  \
     "3.0 cl_khr_extended_versioning", "Extensions, with their versions")                          \
  X (PLATFORM_NUMERIC_VERSION_KHR, 0x0906, version, "", NEEDS_VERSIONING,                          \
     "Version of the platform, as numbers")                                                        \
  X (PLATFORM_EXTENSIONS_WITH_VERSION_KHR, 0x0907, name_versions, "", NEEDS_VERSIONING,            \
     "Extensions, with their versions")                                                            \
  X (PLATFORM_ICD_SUFFIX_KHR, 0x0920, text, "", "cl_khr_icd",                                      \
     "Suffix of its extensions' functions")                                                        \
  X (PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR, 0x0908, multi_device, "",                           \
     "cl_khr_command_buffer_multi_device", "Abilities of command buffers across devices")          \
  X (PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, 0x2044, memory_handles, "",                 \
     "cl_khr_external_memory", "Memory handles that every device imports")                         \
  X (PLATFORM_SEMAPHORE_TYPES_KHR, 0x2036, semaphores, "",                                         \
     "cl_khr_semaphore cl_khr_external_semaphore", "Kinds of semaphore on every device")           \
  X (PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, 0x2037, semaphore_handles, "",                    \
     "cl_khr_external_semaphore", "Semaphore handles that every device imports")                   \
  X (PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, 0x2038, semaphore_handles, "",                    \
     "cl_khr_external_semaphore", "Semaphore handles that every device exports")
