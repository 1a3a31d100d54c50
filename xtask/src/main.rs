//! Build, install, test and benchmark tasks: `cargo xtask --help`.

mod bench;
mod conformance;
mod demo;
mod generate;
mod gpu_check;
mod hosts;
mod install;
mod peers;
mod picture;
mod ptx;
mod stress;
mod test;
mod workspace;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Build Flint, then compile and run the heat solver on 4 ranks
    Demo(demo::Args),
    /// Run the test suite
    Test(test::Args),
    /// Run random mixes of all operations, over job sizes, threads and transports
    Stress(stress::Args),
    /// Build Flint and install it under a prefix
    Install(install::Args),
    /// Time Flint beside MPICH, Open MPI and Intel MPI
    Bench(bench::Args),
    /// Run other projects' programs and test suites on Flint
    Conformance(conformance::Args),
    /// Run a command or a shell on several hosts made from network namespaces
    Hosts(hosts::Args),
    /// Rewrite the files that come from the API table
    Generate(generate::Args),
    /// Rewrite the PTX of the GPU kernels, and assemble it
    Ptx(ptx::Args),
    /// Draw a short trace from `mpiexec --trace`
    Picture(picture::Args),
    /// Pack the GPU tests and benchmark for a machine that has a GPU
    GpuCheck(gpu_check::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Demo(args) => demo::run(&args),
        Task::Test(args) => test::run(&args),
        Task::Stress(args) => stress::run(&args),
        Task::Install(args) => install::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::Conformance(args) => conformance::run(&args),
        Task::Hosts(args) => hosts::run(&args),
        Task::Generate(args) => generate::run(&args),
        Task::Ptx(args) => ptx::run(&args),
        Task::Picture(args) => picture::run(&args),
        Task::GpuCheck(args) => gpu_check::run(&args),
    }
}
