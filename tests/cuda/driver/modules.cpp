// Modules and launches. A function is the host's build of the kernel that the PTX names.
#include "state.h"

struct CUfunc_st {
    CUmodule module;
    const Kernel &kernel;
};

namespace {

IMMORTAL(functions, Handles<CUfunc_st>);

// Kernels register themselves before this file's variables are initialised.
std::map<std::string, Kernel> &compiled_kernels() {
    static auto *kernels = new std::map<std::string, Kernel>;
    return *kernels;
}

CUmodule load_module(const std::string &ptx) {
    CUcontext context = current_context();
    require(ptx.find(".version") != ptx.npos, CUDA_ERROR_INVALID_IMAGE);
    synchronise_implicitly(context);
    return modules.add(new CUmod_st{context, ptx});
}

// A parameter that is a struct is declared as `.b8 NAME_param_0[BYTES]`.
bool parameters_agree(const std::string &ptx, const std::string &name, const Kernel &kernel) {
    for (size_t i = 0; i < kernel.parameter_bytes.size(); i++) {
        std::string declared = " " + name + "_param_" + std::to_string(i) + "[";
        size_t at = ptx.find(declared);
        if (at != ptx.npos && size_t(atol(&ptx[at + declared.size()])) != kernel.parameter_bytes[i])
            return false;
    }
    return true;
}

CUfunction load_function(CUmodule module, const std::string &name) {
    require(module->ptx.find(".entry " + name + "(") != module->ptx.npos, CUDA_ERROR_NOT_FOUND);
    auto found = compiled_kernels().find(name);
    if (found == compiled_kernels().end() || !parameters_agree(module->ptx, name, found->second)) {
        fprintf(stderr, "stand-in: the PTX of %s does not match any kernel's source\n",
                name.c_str());
        throw CUDA_ERROR_INVALID_PTX;
    }
    // Kernels are loaded lazily, and loading one waits for the device.
    drain(module->context);
    return functions.add(new CUfunc_st{module, found->second});
}

// `extra` is a list of keys and values: 1 for one buffer with all parameters, and 2 for its size.
std::vector<std::string> copy_parameters(const Kernel &kernel, void **pointers, void **extra) {
    const auto &sizes = kernel.parameter_bytes;
    require(sizes.empty() || !pointers != !extra);
    if (extra) {
        require(sizes.size() == 1 && extra[0] == (void *)1 && extra[2] == (void *)2,
                CUDA_ERROR_NOT_SUPPORTED);
        require(*(size_t *)extra[3] == sizes[0]);
        pointers = &extra[1];
    }
    std::vector<std::string> parameters;
    for (size_t i = 0; i < sizes.size(); i++) {
        require(sizes[i] <= 4096);
        parameters.emplace_back((char *)pointers[i], sizes[i]);
    }
    return parameters;
}

} // namespace

void standin::add_kernel(const char *name, Entry entry, const size_t *bytes, size_t count) {
    compiled_kernels()[name] = {entry, {bytes, bytes + count}};
}

CUresult cuModuleLoad(CUmodule *module, const char *path) {
    CALL({
        FILE *file = fopen(path, "re");
        require(file, CUDA_ERROR_FILE_NOT_FOUND);
        std::string ptx;
        for (int next; (next = getc(file)) != EOF;) ptx += next;
        fclose(file);
        *module = load_module(ptx);
    });
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    CALL(require(image); *module = load_module((const char *)image));
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned, int *, void **) {
    CALL(require(image); *module = load_module((const char *)image));
}

CUresult cuModuleUnload(CUmodule module) {
    CALL(current_context(); synchronise_implicitly(modules[module].context);
         modules.remove(module));
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    CALL({
        require(modules[module].context == current_context(), CUDA_ERROR_INVALID_HANDLE);
        CUfunction &loaded = module->functions[name];
        *function = loaded ? loaded : loaded = load_function(module, name);
    });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                                     size_t) {
    CALL(functions[function]; require(threads > 0);
         *blocks = std::min(32, THREADS_PER_MULTIPROCESSOR / threads));
}

CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
    CALL({
        stream = stream_for_work(stream);
        auto &[module, kernel] = functions[handle];
        CUcontext context = modules[module].context;
        require(context == stream->context && context == current_context(),
                CUDA_ERROR_INVALID_HANDLE);
        require(grid_x - 1 < INT32_MAX && grid_y - 1 < 65535 && grid_z - 1 < 65535);
        require(uint64_t(block_x) * block_y * block_z - 1 < 1024 && block_z <= 64);
        require(shared_bytes == 0, CUDA_ERROR_NOT_SUPPORTED);
        enqueue(stream, run_grid({context, kernel.entry, {grid_x, grid_y, grid_z},
                                  {block_x, block_y, block_z},
                                  copy_parameters(kernel, parameters, extra)}));
    });
}
