//! Compiles the GPU kernels to the PTX that the library ships, and assembles that as a check.

use std::ffi::{CStr, CString, c_char, c_void};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr::{null, null_mut};

use anyhow::{Context, Result, ensure};
use libloading::Library;

use crate::{peers, workspace};

/// A driver takes only PTX that is no newer than itself, so this is the oldest that Flint supports.
const NVRTC: &str = "nvidia-cuda-nvrtc-cu12==12.0.140";
const PTXAS: &str = "nvidia-cuda-nvcc-cu12==12.9.86";
const OPTIONS: [&CStr; 3] = [c"--gpu-architecture=compute_60", c"--std=c++17", c"--fmad=false"];
const ASSEMBLED_FOR: [&str; 5] = ["sm_60", "sm_70", "sm_80", "sm_90", "sm_100"];
/// Each folder of sources, and that of their PTX.
const FOLDERS: [[&str; 2]; 2] =
    [["crates/gpu/kernels", "crates/gpu/generated"], ["crates/flintmpi/examples/gpu_stencil"; 2]];

#[derive(clap::Args)]
pub struct Args {
    /// Only fail if a file is stale
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (tools, root) = (install_tools()?, workspace::root());
    let libraries = tools.join("cuda_nvrtc/lib");
    // SAFETY: these are NVIDIA's libraries. NVRTC finds the first by its name once that is loaded.
    let [_builtins, nvrtc] = ["libnvrtc-builtins.so.12.0", "libnvrtc.so.12"]
        .map(|name| unsafe { Library::new(libraries.join(name)) });
    let (nvrtc, scratch) = (nvrtc?, tempfile::tempdir()?);
    let mut files = Vec::new();
    for [sources, generated] in FOLDERS {
        files.extend(fs::read_dir(root.join(sources))?.map(|entry| (entry, root.join(generated))));
    }
    for (entry, generated) in files {
        let source = entry?.path();
        let Some(name) = source.file_name().and_then(|name| name.to_str()?.strip_suffix(".cu"))
        else {
            continue;
        };
        let target = generated.join(format!("{name}.ptx"));
        let ptx = compile(&nvrtc, &source).with_context(|| source.display().to_string())?;
        if fs::read_to_string(&target).ok().as_ref() != Some(&ptx) {
            ensure!(!args.check, "{} is stale; run `cargo xtask ptx`", target.display());
            fs::write(&target, ptx)?;
        }
        for architecture in ASSEMBLED_FOR {
            let mut ptxas = Command::new(tools.join("cuda_nvcc/bin/ptxas"));
            ptxas.args(["--warning-as-error", "--gpu-name", architecture]);
            workspace::run(ptxas.arg(&target).arg("-o").arg(scratch.path().join("cubin")))?;
        }
        println!("{name}.ptx is up to date, and assembles for {}", ASSEMBLED_FOR.join(", "));
    }
    Ok(())
}

fn install_tools() -> Result<PathBuf> {
    let (prefix, wheels) = (workspace::cache()?.join("ptx"), [NVRTC, PTXAS].map(String::from));
    peers::provide(&prefix, &wheels, || peers::create_python_environment(&prefix, &wheels))?;
    let mut python = Command::new(prefix.join("bin/python"));
    let folder =
        workspace::output(python.args(["-c", "import site; print(site.getsitepackages()[0])"]))?;
    Ok(Path::new(folder.trim()).join("nvidia"))
}

fn compile(nvrtc: &Library, path: &Path) -> Result<String> {
    type Program = *mut c_void;
    type Text = *const c_char;
    type Create = unsafe extern "C" fn(&mut Program, Text, Text, i32, Text, Text) -> i32;
    type Compile = unsafe extern "C" fn(Program, i32, *const Text) -> i32;
    type Get<T> = unsafe extern "C" fn(Program, *mut T) -> i32;

    let (source, mut program) = (CString::new(fs::read(path)?)?, null_mut());
    let options = OPTIONS.map(CStr::as_ptr);
    // SAFETY: these are the prototypes of nvrtc.h, and each text gets the room that NVRTC asks for.
    unsafe {
        let create = nvrtc.get::<Create>(b"nvrtcCreateProgram")?;
        let created =
            create(&mut program, source.as_ptr(), c"kernel.cu".as_ptr(), 0, null(), null());
        ensure!(created == 0, "NVRTC cannot create a program");
        let text = |getter: &str| -> Result<String> {
            let mut size = 0;
            nvrtc.get::<Get<usize>>(format!("{getter}Size").as_bytes())?(program, &mut size);
            let mut bytes = vec![0u8; size + 1];
            nvrtc.get::<Get<u8>>(getter.as_bytes())?(program, bytes.as_mut_ptr());
            Ok(CStr::from_bytes_until_nul(&bytes)?.to_str()?.into())
        };
        let compile = nvrtc.get::<Compile>(b"nvrtcCompileProgram")?;
        let status = compile(program, options.len() as i32, options.as_ptr());
        let log = text("nvrtcGetProgramLog")?;
        ensure!(status == 0 && log.trim().is_empty(), "NVRTC says:\n{log}");
        text("nvrtcGetPTX")
    }
}
