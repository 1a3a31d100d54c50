/* The driver's calls: X(name, the suffix of its exported symbol, parameters...). */
#define DRIVER_CALLS(X)                                                                            \
    X(cuInit, , unsigned)                                                                          \
    X(cuDriverGetVersion, , int *)                                                                 \
    X(cuGetErrorName, , CUresult, const char **)                                                   \
    X(cuGetErrorString, , CUresult, const char **)                                                 \
    X(cuGetProcAddress, _v2, const char *, void **, int, uint64_t, int *)                          \
    X(cuDeviceGetCount, , int *)                                                                   \
    X(cuDeviceGet, , CUdevice *, int)                                                              \
    X(cuDeviceGetName, , char *, int, CUdevice)                                                    \
    X(cuDeviceGetAttribute, , int *, int, CUdevice)                                                \
    X(cuDeviceGetUuid, _v2, void *, CUdevice)                                                      \
    X(cuDeviceGetPCIBusId, , char *, int, CUdevice)                                                \
    X(cuDeviceTotalMem, _v2, size_t *, CUdevice)                                                   \
    X(cuDeviceCanAccessPeer, , int *, CUdevice, CUdevice)                                          \
    X(cuDevicePrimaryCtxRetain, , CUcontext *, CUdevice)                                           \
    X(cuDevicePrimaryCtxRelease, _v2, CUdevice)                                                    \
    X(cuDevicePrimaryCtxReset, _v2, CUdevice)                                                      \
    X(cuDevicePrimaryCtxGetState, , CUdevice, unsigned *, int *)                                   \
    X(cuCtxCreate, _v2, CUcontext *, unsigned, CUdevice)                                           \
    X(cuCtxDestroy, _v2, CUcontext)                                                                \
    X(cuCtxGetCurrent, , CUcontext *)                                                              \
    X(cuCtxSetCurrent, , CUcontext)                                                                \
    X(cuCtxPushCurrent, _v2, CUcontext)                                                            \
    X(cuCtxPopCurrent, _v2, CUcontext *)                                                           \
    X(cuCtxGetDevice, , CUdevice *)                                                                \
    X(cuCtxGetId, , CUcontext, unsigned long long *)                                               \
    X(cuCtxGetStreamPriorityRange, , int *, int *)                                                 \
    X(cuCtxEnablePeerAccess, , CUcontext, unsigned)                                                \
    X(cuCtxSynchronize, , void)                                                                    \
    X(cuMemAlloc, _v2, CUdeviceptr *, size_t)                                                      \
    X(cuMemAllocManaged, , CUdeviceptr *, size_t, unsigned)                                        \
    X(cuMemFree, _v2, CUdeviceptr)                                                                 \
    X(cuMemAllocAsync, , CUdeviceptr *, size_t, CUstream)                                          \
    X(cuMemFreeAsync, , CUdeviceptr, CUstream)                                                     \
    X(cuMemGetInfo, _v2, size_t *, size_t *)                                                       \
    X(cuMemHostAlloc, , void **, size_t, unsigned)                                                 \
    X(cuMemAllocHost, _v2, void **, size_t)                                                        \
    X(cuMemFreeHost, , void *)                                                                     \
    X(cuMemHostRegister, _v2, void *, size_t, unsigned)                                            \
    X(cuMemHostUnregister, , void *)                                                               \
    X(cuMemHostGetDevicePointer, _v2, CUdeviceptr *, void *, unsigned)                             \
    X(cuMemGetAddressRange, _v2, CUdeviceptr *, size_t *, CUdeviceptr)                             \
    X(cuPointerGetAttribute, , void *, int, CUdeviceptr)                                           \
    X(cuPointerGetAttributes, , unsigned, int *, void **, CUdeviceptr)                             \
    X(cuPointerSetAttribute, , const void *, int, CUdeviceptr)                                     \
    X(cuMemGetAllocationGranularity, , size_t *, const CUmemAllocationProp *, int)                 \
    X(cuMemAddressReserve, , CUdeviceptr *, size_t, size_t, CUdeviceptr, unsigned long long)       \
    X(cuMemAddressFree, , CUdeviceptr, size_t)                                                     \
    X(cuMemCreate, , CUmemGenericAllocationHandle *, size_t, const CUmemAllocationProp *,          \
      unsigned long long)                                                                          \
    X(cuMemRelease, , CUmemGenericAllocationHandle)                                                \
    X(cuMemMap, , CUdeviceptr, size_t, size_t, CUmemGenericAllocationHandle, unsigned long long)   \
    X(cuMemUnmap, , CUdeviceptr, size_t)                                                           \
    X(cuMemSetAccess, , CUdeviceptr, size_t, const CUmemAccessDesc *, size_t)                      \
    X(cuIpcGetMemHandle, , CUipcMemHandle *, CUdeviceptr)                                          \
    X(cuIpcOpenMemHandle, _v2, CUdeviceptr *, CUipcMemHandle, unsigned)                            \
    X(cuIpcCloseMemHandle, , CUdeviceptr)                                                          \
    X(cuMemcpy, , CUdeviceptr, CUdeviceptr, size_t)                                                \
    X(cuMemcpyAsync, , CUdeviceptr, CUdeviceptr, size_t, CUstream)                                 \
    X(cuMemcpyHtoD, _v2, CUdeviceptr, const void *, size_t)                                        \
    X(cuMemcpyHtoDAsync, _v2, CUdeviceptr, const void *, size_t, CUstream)                         \
    X(cuMemcpyDtoH, _v2, void *, CUdeviceptr, size_t)                                              \
    X(cuMemcpyDtoHAsync, _v2, void *, CUdeviceptr, size_t, CUstream)                               \
    X(cuMemcpyDtoD, _v2, CUdeviceptr, CUdeviceptr, size_t)                                         \
    X(cuMemcpyDtoDAsync, _v2, CUdeviceptr, CUdeviceptr, size_t, CUstream)                          \
    X(cuMemcpy2D, _v2, const CUDA_MEMCPY2D *)                                                      \
    X(cuMemcpy2DAsync, _v2, const CUDA_MEMCPY2D *, CUstream)                                       \
    X(cuMemsetD8, _v2, CUdeviceptr, unsigned char, size_t)                                         \
    X(cuMemsetD8Async, , CUdeviceptr, unsigned char, size_t, CUstream)                             \
    X(cuMemsetD32, _v2, CUdeviceptr, unsigned, size_t)                                             \
    X(cuMemsetD32Async, , CUdeviceptr, unsigned, size_t, CUstream)                                 \
    X(cuStreamCreate, , CUstream *, unsigned)                                                      \
    X(cuStreamCreateWithPriority, , CUstream *, unsigned, int)                                     \
    X(cuStreamDestroy, _v2, CUstream)                                                              \
    X(cuStreamGetCtx, , CUstream, CUcontext *)                                                     \
    X(cuStreamGetFlags, , CUstream, unsigned *)                                                    \
    X(cuStreamGetId, , CUstream, unsigned long long *)                                             \
    X(cuStreamQuery, , CUstream)                                                                   \
    X(cuStreamSynchronize, , CUstream)                                                             \
    X(cuStreamWaitEvent, , CUstream, CUevent, unsigned)                                            \
    X(cuLaunchHostFunc, , CUstream, CUhostFn, void *)                                              \
    X(cuStreamWaitValue32, _v2, CUstream, CUdeviceptr, uint32_t, unsigned)                         \
    X(cuStreamWaitValue64, _v2, CUstream, CUdeviceptr, uint64_t, unsigned)                         \
    X(cuStreamWriteValue32, _v2, CUstream, CUdeviceptr, uint32_t, unsigned)                        \
    X(cuStreamWriteValue64, _v2, CUstream, CUdeviceptr, uint64_t, unsigned)                        \
    X(cuStreamBatchMemOp, _v2, CUstream, unsigned, CUstreamBatchMemOpParams *, unsigned)           \
    X(cuEventCreate, , CUevent *, unsigned)                                                        \
    X(cuEventDestroy, _v2, CUevent)                                                                \
    X(cuEventRecord, , CUevent, CUstream)                                                          \
    X(cuEventQuery, , CUevent)                                                                     \
    X(cuEventSynchronize, , CUevent)                                                               \
    X(cuEventElapsedTime, , float *, CUevent, CUevent)                                             \
    X(cuStreamBeginCapture, _v2, CUstream, int)                                                    \
    X(cuStreamEndCapture, , CUstream, CUgraph *)                                                   \
    X(cuStreamIsCapturing, , CUstream, int *)                                                      \
    X(cuStreamGetCaptureInfo, _v2, CUstream, int *, uint64_t *, CUgraph *, const void **, size_t   \
      *)                                                                                           \
    X(cuThreadExchangeStreamCaptureMode, , int *)                                                  \
    X(cuGraphInstantiateWithFlags, , CUgraphExec *, CUgraph, unsigned long long)                   \
    X(cuGraphLaunch, , CUgraphExec, CUstream)                                                      \
    X(cuGraphExecDestroy, , CUgraphExec)                                                           \
    X(cuGraphDestroy, , CUgraph)                                                                   \
    X(cuUserObjectCreate, , CUuserObject *, void *, CUhostFn, unsigned, unsigned)                  \
    X(cuUserObjectRelease, , CUuserObject, unsigned)                                               \
    X(cuGraphRetainUserObject, , CUgraph, CUuserObject, unsigned, unsigned)                        \
    X(cuModuleLoad, , CUmodule *, const char *)                                                    \
    X(cuModuleLoadData, , CUmodule *, const void *)                                                \
    X(cuModuleLoadDataEx, , CUmodule *, const void *, unsigned, int *, void **)                    \
    X(cuModuleUnload, , CUmodule)                                                                  \
    X(cuModuleGetFunction, , CUfunction *, CUmodule, const char *)                                 \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, , int *, CUfunction, int, size_t)               \
    X(cuLaunchKernel, , CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,    \
      unsigned, CUstream, void **, void **)
