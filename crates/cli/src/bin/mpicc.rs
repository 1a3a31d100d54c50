//! The compiler wrappers. The name by which this program is called selects language and ABI.

#![forbid(unsafe_code)]

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};

struct Language {
    compiler: &'static str,
    /// Variables that name another compiler, the stronger first.
    variables: [&'static str; 2],
    /// A flag that outranks the variables.
    flag: &'static str,
}

const C: Language = Language { compiler: "cc", variables: ["FLINT_CC", "MPICH_CC"], flag: "-cc=" };
const CXX: Language =
    Language { compiler: "c++", variables: ["FLINT_CXX", "MPICH_CXX"], flag: "-cxx=" };

/// Questions that build systems ask, in MPICH's and Open MPI's spelling.
#[derive(Clone, Copy, PartialEq)]
enum Query {
    Command,
    CompileCommand,
    LinkCommand,
    Compiler,
    CompileFlags,
    LinkFlags,
    IncludeDirectory,
    LibraryDirectory,
    Library,
    Version,
}

impl Query {
    fn parse(argument: &OsStr) -> Option<Query> {
        let flag = argument.to_str()?.strip_prefix('-')?;
        Some(match flag.strip_prefix('-').unwrap_or(flag) {
            "show" | "showme" => Query::Command,
            "compile-info" | "compile_info" => Query::CompileCommand,
            "link-info" | "link_info" => Query::LinkCommand,
            "showme:command" => Query::Compiler,
            "showme:compile" | "show-compile-info" => Query::CompileFlags,
            "showme:link" | "show-link-info" => Query::LinkFlags,
            "showme:incdirs" => Query::IncludeDirectory,
            "showme:libdirs" => Query::LibraryDirectory,
            "showme:libs" => Query::Library,
            "showme:version" => Query::Version,
            _ => return None,
        })
    }
}

fn main() -> ExitCode {
    let mut arguments = std::env::args_os();
    let called_as = arguments.next().unwrap_or_default();
    let name = Path::new(&called_as).file_name().unwrap_or_default().to_string_lossy();
    match run(&name, arguments.collect()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{name}: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(name: &str, mut arguments: Vec<OsString>) -> Result<()> {
    let is_cxx = ["cxx", "c++", "CC"].iter().any(|part| name.contains(part));
    let language = if is_cxx { CXX } else { C };
    let (include, library) =
        if name.contains("_abi") { ("include/mpi_abi", "mpi_abi") } else { ("include", "mpi") };
    let prefix = flint_cli::prefix()?;
    let (include, lib) = (prefix.join(include), prefix.join("lib"));

    let query = arguments.iter().find_map(|argument| Query::parse(argument));
    arguments.retain(|argument| Query::parse(argument).is_none());
    let compiler = take_compiler(&language, &mut arguments)?;
    let compile_flags = vec![joined("-I", &include)];
    let link_flags = link_flags(&lib, library);
    let links = match query {
        Some(Query::CompileCommand) => false,
        Some(Query::LinkCommand) => true,
        Some(_) => !stops_before_linking(&arguments),
        None => !stops_before_linking(&arguments) && has_input(&arguments),
    };
    // Our directories come first, so that no other MPI is found; the library after its users.
    let (search, rest) = if links { link_flags.split_at(1) } else { Default::default() };
    let command = [&compiler, &compile_flags, search, &arguments, rest].concat();

    let answer = match query {
        None => {
            let mut compiler = Command::new(&command[0]);
            // The compiler may be a script that calls a wrapper in turn.
            language.variables.iter().for_each(|name| _ = compiler.env_remove(name));
            let cause = compiler.args(&command[1..]).exec();
            let (program, variable) = (command[0].display(), language.variables[0]);
            bail!("cannot run `{program}`: {cause}; set {variable} to choose the compiler")
        }
        Some(Query::Command | Query::CompileCommand | Query::LinkCommand) => command,
        Some(Query::Compiler) => compiler,
        Some(Query::CompileFlags) => compile_flags,
        Some(Query::LinkFlags) => link_flags,
        Some(Query::IncludeDirectory) => vec![include.into()],
        Some(Query::LibraryDirectory) => vec![lib.into()],
        Some(Query::Library) => vec![library.into()],
        Some(Query::Version) => vec!["Flint".into(), flint_cli::VERSION.into()],
    };
    let mut line =
        answer.iter().map(|word| quoted(word.as_bytes())).collect::<Vec<_>>().join(&b' ');
    line.push(b'\n');
    flint_cli::print(line)
}

/// The compiler's command, which may be several words, as in `ccache gcc`.
fn take_compiler(language: &Language, arguments: &mut Vec<OsString>) -> Result<Vec<OsString>> {
    let mut chosen = language
        .variables
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.trim().is_empty()));
    arguments.retain(|argument| {
        let value = argument.to_str().and_then(|text| text.strip_prefix(language.flag));
        value.map(|value| chosen = Some(value.to_owned())).is_none()
    });
    let command = chosen.as_deref().unwrap_or(language.compiler);
    let words = shlex::split(command).filter(|words| !words.is_empty());
    let words = words.with_context(|| format!("`{command}` is not a compiler's command"))?;
    Ok(words.into_iter().map(OsString::from).collect())
}

/// The search path comes first. RUNPATH, unlike RPATH, lets `LD_LIBRARY_PATH` swap the library.
fn link_flags(lib: &Path, library: &str) -> Vec<OsString> {
    let mut flags = vec![joined("-L", lib)];
    if lib.as_os_str().as_bytes().contains(&b',') {
        flags.extend(["-Xlinker".into(), joined("-rpath=", lib)]);
    } else {
        flags.push(joined("-Wl,-rpath,", lib));
    }
    flags.extend(["-Wl,--enable-new-dtags".into(), joined("-l", library)]);
    flags
}

fn stops_before_linking(arguments: &[OsString]) -> bool {
    let stops = ["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"];
    // `-Xlinker -E` is the linker's flag, not the compiler's.
    let is_passed_on = |at: usize| at > 0 && arguments[at - 1] == "-Xlinker";
    let mut arguments = arguments.iter().enumerate();
    arguments.any(|(at, argument)| stops.iter().any(|stop| argument == stop) && !is_passed_on(at))
}

/// Without input, as in `mpicc -v`, link flags would make the compiler try to link.
fn has_input(arguments: &[OsString]) -> bool {
    arguments.iter().map(|argument| argument.as_bytes()).any(|word| {
        !word.starts_with(b"-")
            || word == b"-"
            || word.starts_with(b"-l")
            || word.starts_with(b"-Wl,")
    })
}

fn joined(flag: &str, value: impl AsRef<OsStr>) -> OsString {
    [flag.as_ref(), value.as_ref()].into_iter().collect()
}

/// Quotes for a shell, in the one form that CMake also reads: `-I"/a b/include"`.
fn quoted(word: &[u8]) -> Vec<u8> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"%+,-./:=@_".contains(byte);
    if !word.is_empty() && word.iter().all(is_plain) {
        return word.to_vec();
    }
    let flag = ["-I", "-L", "-Wl,"].into_iter().find(|flag| word.starts_with(flag.as_bytes()));
    let (flag, value) = word.split_at(flag.map_or(0, str::len));
    let mut text = [flag, b"\""].concat();
    for byte in value {
        if b"\"$\\`".contains(byte) {
            text.push(b'\\');
        }
        text.push(*byte);
    }
    text.push(b'"');
    text
}
