//! Names frames with `addr2line`, which comes with every C compiler. Without it a frame is a file
//! and an offset.
#![forbid(unsafe_code)]

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use super::Frame;

const TOOLS: [&str; 3] = ["addr2line", "llvm-addr2line", "eu-addr2line"];
/// For all files together.
const PATIENCE: Duration = Duration::from_secs(10);

/// The functions and source lines of some frames.
pub struct Symbols<'a>(BTreeMap<(&'a str, u64), Vec<Place>>);

/// A frame has one for its function, after one for each call that is inlined there.
#[derive(Clone)]
struct Place {
    function: Option<String>,
    /// `FILE:LINE`.
    source: Option<String>,
}

/// Where the application has called the library. It displays as `MPI_Recv, called from main at ring.c:12`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallSite {
    /// The C function, or the function of the Rust API.
    pub call: Option<String>,
    /// `FUNCTION at FILE:LINE`, or else an offset in a program or library.
    pub caller: Option<String>,
}

impl CallSite {
    /// Those of a stack's frames that [`Symbols::call_site`] needs named.
    pub fn deciding(frames: &[Frame]) -> &[Frame] {
        if frames.first().and_then(Frame::mpi_call).is_none() {
            return frames;
        }
        let is_binding = |it: &Frame| it.mpi_call().is_some() || it.file().starts_with("libmpi");
        let rest = &frames[frames.iter().take_while(|it| is_binding(it)).count()..];
        &rest[..rest.len().min(1)]
    }
}

impl fmt::Display for CallSite {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.call.as_deref().unwrap_or("MPI"))?;
        self.caller.iter().try_for_each(|caller| write!(formatter, ", called from {caller}"))
    }
}

impl Frame {
    fn file(&self) -> &str {
        self.object.rsplit('/').next().unwrap_or_default()
    }
}

impl<'a> Symbols<'a> {
    /// Looks the frames up, with one process for each file.
    pub fn of(frames: impl IntoIterator<Item = &'a Frame>) -> Self {
        let mut offsets = BTreeMap::<&str, BTreeSet<u64>>::new();
        for frame in frames.into_iter().filter(|frame| !frame.object.is_empty()) {
            offsets.entry(&frame.object).or_default().insert(frame.offset);
        }
        let (deadline, mut places) = (Instant::now() + PATIENCE, BTreeMap::new());
        for (object, offsets) in offsets {
            let text = start_tool(object, &offsets).map(|tool| output_of(tool, deadline));
            let found = parse(&text.unwrap_or_default());
            places.extend(found.into_iter().map(|(offset, found)| ((object, offset), found)));
        }
        Self(places)
    }

    fn places(&self, frame: &Frame) -> Vec<Place> {
        let found = self.0.get(&(&*frame.object, frame.offset)).filter(|it| !it.is_empty());
        found.cloned().unwrap_or_else(|| vec![Place { function: None, source: None }])
    }

    /// A line for each call in a frame, from the innermost.
    pub fn lines(&self, frame: &Frame) -> Vec<String> {
        self.places(frame).iter().map(|place| place.describe(frame)).collect()
    }

    /// The innermost call of the library in a stack.
    pub fn call_site(&self, frames: &[Frame]) -> CallSite {
        let mut call = frames.first().and_then(Frame::mpi_call).map(str::to_owned);
        for frame in CallSite::deciding(frames) {
            for place in self.places(frame) {
                if !place.is_inside_library() {
                    // A stripped Rust program has no names that tell its frames from the library's.
                    let is_known = call.is_some() || place.function.is_some();
                    return CallSite { caller: is_known.then(|| place.describe(frame)), call };
                }
                call = place.rust_call().or(call);
            }
        }
        CallSite { call, caller: None }
    }
}

impl Place {
    fn describe(&self, frame: &Frame) -> String {
        let exported = Some(&frame.symbol).filter(|it| !it.is_empty());
        let place = || format!("{}+{:#x}", frame.file(), frame.offset);
        let text = match (self.function.as_ref().or(exported), &self.source) {
            (Some(function), Some(source)) => format!("{function} at {}", shortened(source)),
            (Some(function), None) => format!("{function} in {}", place()),
            (None, _) => place(),
        };
        text.replace(char::is_control, "?")
    }

    /// The crate of Flint that its source is in, whether in a checkout or from a registry.
    fn own_crate(&self) -> Option<&str> {
        let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent()?;
        let mut parts = Path::new(self.source.as_ref()?).strip_prefix(crates).ok()?.iter();
        let (name, folder) = (parts.next()?.to_str()?, parts.next()?);
        (folder == "src").then_some(name)
    }

    /// Or inside what the library calls.
    fn is_inside_library(&self) -> bool {
        const CRATES: [&str; 5] = ["flint_", "flintmpi::", "core::", "std::", "alloc::"];
        match (&self.source, &self.function) {
            (Some(source), _) => source.starts_with("/rustc/") || self.own_crate().is_some(),
            (None, Some(function)) => {
                CRATES.iter().any(|it| function.trim_start_matches('<').starts_with(it))
            }
            (None, None) => false,
        }
    }

    fn rust_call(&self) -> Option<String> {
        let function = self.function.as_ref()?;
        // An inlined function has no path, and may have type arguments.
        let head = function.split('<').next().filter(|it| !it.is_empty() && !it.contains("::"));
        let name = head.or_else(|| function.rsplit("::").next())?;
        let is_api = function.trim_start_matches('<').starts_with("flintmpi::")
            || self.own_crate().is_some_and(|it| it.starts_with("flintmpi"));
        (is_api && name.starts_with(char::is_alphabetic)).then(|| format!("`{name}`"))
    }
}

/// Relative to the working directory, if it lies there.
fn shortened(source: &str) -> &str {
    let inside =
        std::env::current_dir().ok().and_then(|it| Path::new(source).strip_prefix(it).ok());
    inside.and_then(Path::to_str).unwrap_or(source)
}

fn start_tool(object: &str, offsets: &BTreeSet<u64>) -> Option<Child> {
    TOOLS.iter().find_map(|tool| {
        let mut command = Command::new(tool);
        command.args(["-a", "-f", "-i", "-C", "-e", object]);
        command.args(offsets.iter().map(|offset| format!("{offset:#x}")));
        // Neither the application's interposers nor a download belong in a report.
        command.env_remove("LD_PRELOAD").env_remove("DEBUGINFOD_URLS");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()
    })
}

fn output_of(mut tool: Child, deadline: Instant) -> String {
    let (mut pipe, mut output) = (tool.stdout.take().expect("it is piped"), Vec::new());
    let mut piece = [0; 4096];
    loop {
        let is_ready = retry_on_intr(|| {
            let left = deadline.saturating_duration_since(Instant::now()).try_into().ok();
            poll(&mut [PollFd::new(&pipe, PollFlags::IN)], left.as_ref())
        });
        if is_ready != Ok(1) {
            _ = tool.kill();
            break;
        }
        let Ok(len @ 1..) = pipe.read(&mut piece) else { break };
        output.extend(&piece[..len]);
    }
    // The application may have reaped it.
    _ = tool.wait();
    String::from_utf8_lossy(&output).into_owned()
}

/// Each address is followed by pairs of lines: a function, and its source.
fn parse(text: &str) -> Vec<(u64, Vec<Place>)> {
    let (mut lines, mut found) = (text.lines(), Vec::<(u64, Vec<Place>)>::new());
    while let Some(line) = lines.next() {
        if let Some(offset) =
            line.strip_prefix("0x").and_then(|it| u64::from_str_radix(it, 16).ok())
        {
            found.push((offset, Vec::new()));
        } else if let Some(((_, places), source)) = found.last_mut().zip(lines.next()) {
            let source = source.split(" (discriminator").next().unwrap_or_default();
            let has_line = !source.starts_with("??") && !source.ends_with(":?");
            places.push(Place {
                function: (line != "??").then(|| line.to_owned()),
                source: has_line.then(|| source.to_owned()),
            });
        }
    }
    found
}
