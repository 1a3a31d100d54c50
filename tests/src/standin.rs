//! Builds the stand-in for the CUDA driver: see `tests/cuda/README.md`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::compile::{compile, entries, has_extension, lock, stem};
use crate::{build_folder, require, root};

/// Whether the stand-in can be built. Records a [`skip`](crate::skip) if not.
pub fn require_standin() -> bool {
    require("a C++ compiler", &["c++", "--version"])
}

/// The variables with which a process finds the stand-in and the test kernels.
pub fn standin_variables() -> [(&'static str, PathBuf); 2] {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(build);
    [("LD_LIBRARY_PATH", FOLDER.clone()), ("CHECK_KERNELS", FOLDER.join("test_kernels.ptx"))]
}

fn build() -> PathBuf {
    let (source, folder) = (root().join("tests/cuda"), build_folder().join("cuda"));
    fs::create_dir_all(&folder).expect("the folder can be made");
    let library = folder.join("libcuda.so.1");
    let _lock = lock(&library);

    let kernel_folders =
        ["tests/cuda", "crates/gpu/kernels", "crates/flintmpi/examples/gpu_stencil"]
            .map(|folder| root().join(folder));
    let kernel_files = kernel_folders.iter().filter(|folder| folder.exists());
    let kernel_files: Vec<_> = kernel_files.flat_map(|folder| entries(folder)).collect();
    let kernels = kernel_files.iter().filter(|path| has_extension(path, "cu"));
    let mut objects: Vec<_> =
        kernels.map(|path| build_kernels(path, &kernel_files, &folder)).collect();
    objects.push(build_driver(&source, &folder));

    let mut linker = cxx();
    linker.args(["-shared", "-Wl,-soname,libcuda.so.1,-z,nodelete,-z,defs,-Bsymbolic"]);
    compile(linker.args(&objects), &objects, &library);
    folder
}

fn cxx() -> Command {
    let mut command = Command::new("c++");
    command.args(["-std=c++20", "-O1", "-fPIC", "-fvisibility=hidden", "-pthread"]);
    command.args(["-Wall", "-Wextra", "-Werror"]);
    command
}

/// As one unit, which reads the standard headers only once.
fn build_driver(source: &Path, folder: &Path) -> PathBuf {
    let mut inputs = entries(&source.join("driver"));
    inputs.extend(["driver_api.h", "driver_calls.h", "kernel_host.h"].map(|it| source.join(it)));
    let mut compiler = cxx();
    // The fortified longjmp refuses to change stacks.
    compiler.args(["-g1", "-U_FORTIFY_SOURCE", "-c", "-x", "c++", "/dev/null"]);
    for path in inputs.iter().filter(|path| has_extension(path, "cpp")) {
        compiler.arg("-include").arg(path);
    }
    let object = folder.join("driver.o");
    compile(&mut compiler, &inputs, &object);
    object
}

/// Also writes an outline of the PTX, which names the kernels as the real one would.
fn build_kernels(source: &Path, inputs: &[PathBuf], folder: &Path) -> PathBuf {
    let output = |suffix| folder.join(format!("{}{suffix}", stem(source)));
    let with_shim = || {
        let mut compiler = cxx();
        compiler.arg("-include").arg(root().join("tests/cuda/kernel_shim.h"));
        compiler.args(["-Wno-unknown-pragmas", "-x", "c++"]);
        compiler
    };
    let expanded = output("-expanded.ii");
    compile(with_shim().args(["-E", "-D__global__=__global__"]).arg(source), inputs, &expanded);
    let text = fs::read_to_string(&expanded).expect("the preprocessor's output can be read");
    let lines = |line: fn(&str) -> String| kernel_names(&text).map(line).collect::<String>();
    let (list, object) = (output("-list.cpp"), output(".o"));
    write_if_changed(&list, &lines(|name| format!("REGISTER_KERNEL({name})\n")));
    let outline = lines(|name| format!(".entry {name}()\n"));
    write_if_changed(&output(".ptx"), &format!(".version 7.0\n{outline}"));

    let mut compiler = with_shim();
    compiler.args(["-fsanitize=thread,alignment", "-fno-exceptions", "-fno-strict-aliasing"]);
    compiler.args(["-ffp-contract=off", "-c", "-include"]).arg(source).arg(&list);
    compile(&mut compiler, [&expanded], &object);
    object
}

fn kernel_names(expanded: &str) -> impl Iterator<Item = &str> {
    let heads = expanded.split("__global__").skip(1).filter_map(|text| text.split('(').next());
    heads.filter_map(|head| head.split_whitespace().last())
}

/// A running job may be reading the file.
fn write_if_changed(path: &Path, text: &str) {
    if !fs::read_to_string(path).is_ok_and(|old| old == text) {
        fs::write(path, text).expect("the file can be written");
    }
}
