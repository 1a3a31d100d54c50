//! Where a thread is: its return addresses, and the source lines behind them.
//!
//! [`Stack::capture`] takes microseconds. Its [`Frame`]s mean the same to every process that sees the
//! same files, and [`Symbols`] names any number of them at once, which takes milliseconds or more.

mod symbols;

use std::ffi::{CStr, c_int, c_void};
use std::mem::MaybeUninit;

pub use self::symbols::{CallSite, Symbols};

const MOST_FRAMES: usize = 64;

/// A thread's calls, from the innermost outwards.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stack(Vec<usize>);

/// One call of a stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The program or library that holds the code. It is empty for code that was made at run time.
    pub object: String,
    /// The address of the call in that file.
    pub offset: u64,
    /// The exported function around it, or nothing.
    pub symbol: String,
}

unsafe extern "C" {
    fn _Unwind_Backtrace(
        visit: extern "C" fn(context: *mut c_void, data: *mut c_void) -> c_int,
        data: *mut c_void,
    ) -> c_int;
    fn _Unwind_GetIP(context: *mut c_void) -> usize;
}

impl Stack {
    /// The innermost 64 calls of the calling thread.
    #[inline(never)]
    pub fn capture() -> Self {
        extern "C" fn visit(context: *mut c_void, data: *mut c_void) -> c_int {
            // SAFETY: `data` is the vector below, and `context` is the unwinder's own.
            let (addresses, address) =
                unsafe { (&mut *data.cast::<Vec<usize>>(), _Unwind_GetIP(context)) };
            // A return address may belong to the line after its call.
            addresses.extend(address.checked_sub(1));
            (addresses.len() == MOST_FRAMES).into()
        }
        let mut addresses = Vec::<usize>::with_capacity(MOST_FRAMES);
        // SAFETY: the vector outlives the call, and nothing else uses it meanwhile.
        unsafe { _Unwind_Backtrace(visit, (&raw mut addresses).cast()) };
        Self(addresses)
    }

    /// Its frames. If it is inside a C call of this library, that call is the first.
    pub fn frames(&self) -> Vec<Frame> {
        let mut frames = Vec::from_iter(self.0.iter().copied().map(Frame::at));
        let own = Frame::at(Self::capture as *const () as usize).object;
        let entry = frames.iter().position(|it| it.object == own && it.mpi_call().is_some());
        // An inspected call enters the library a second time, perhaps under another name.
        let outermost = entry.and_then(|entry| {
            let inside = frames[entry..].iter().take_while(|it| it.object == own).count();
            frames[..entry + inside].iter().rposition(|it| it.mpi_call().is_some())
        });
        frames.split_off(outermost.unwrap_or(0))
    }

    /// The MPI call that it is in, and who has made it.
    pub fn call_site(&self) -> CallSite {
        let frames = self.frames();
        Symbols::of(CallSite::deciding(&frames)).call_site(&frames)
    }
}

impl Frame {
    /// The frame of an address in this process.
    pub fn at(address: usize) -> Self {
        let (object, bias) = object_at(address).unwrap_or_default();
        let mut found = MaybeUninit::<libc::Dl_info>::uninit();
        // SAFETY: on success `dladdr` fills `found`, whose name is null or a string.
        let symbol = unsafe {
            let is_found = libc::dladdr(address as *const _, found.as_mut_ptr()) != 0;
            is_found.then(|| text(found.assume_init().dli_sname))
        };
        Self { object, offset: (address - bias) as u64, symbol: symbol.unwrap_or_default() }
    }

    /// The name of the C function of MPI that this frame is in.
    pub fn mpi_call(&self) -> Option<&str> {
        let name = self.symbol.strip_prefix('P').unwrap_or(&self.symbol);
        ["MPI_", "MPIX_", "MPIS_"].iter().any(|start| name.starts_with(start)).then_some(name)
    }
}

/// # Safety
/// `string` is null or a C string.
unsafe fn text(string: *const libc::c_char) -> String {
    // SAFETY: by the contract.
    let string = (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) });
    string.map(|it| it.to_string_lossy().into_owned()).unwrap_or_default()
}

/// The file that is loaded at an address, and how far the loader has moved it.
fn object_at(address: usize) -> Option<(String, usize)> {
    type Search = (usize, Option<(String, usize)>);
    unsafe extern "C" fn visit(
        info: *mut libc::dl_phdr_info,
        _: usize,
        data: *mut c_void,
    ) -> c_int {
        // SAFETY: `data` is the search below, and `info` describes an object that stays loaded.
        unsafe {
            let (info, (address, found)) = (&*info, &mut *data.cast::<Search>());
            let bias = info.dlpi_addr as usize;
            let holds = |part: &libc::Elf64_Phdr| {
                let within = address.wrapping_sub(bias).wrapping_sub(part.p_vaddr as usize);
                part.p_type == libc::PT_LOAD && within < part.p_memsz as usize
            };
            let mut parts = (0..info.dlpi_phnum).map(|index| &*info.dlpi_phdr.add(index.into()));
            *found = parts.any(holds).then(|| (text(info.dlpi_name), bias));
            found.is_some().into()
        }
    }
    let mut search: Search = (address, None);
    // SAFETY: the search outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    let (name, bias) = search.1?;
    // The program itself has no name here.
    let path = if name.is_empty() { std::env::current_exe() } else { std::path::absolute(name) };
    Some((path.ok()?.to_string_lossy().into_owned(), bias))
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_captured_call_has_its_function_and_line() {
        let (stack, line) = (Stack::capture(), line!());
        let frames = stack.frames();
        let symbols = Symbols::of(&frames);
        let lines = Vec::from_iter(frames.iter().flat_map(|frame| symbols.lines(frame)));
        let is_here = |it: &String| {
            it.contains("has_its_function_and_line") && it.ends_with(&format!("stack.rs:{line}"))
        };
        assert!(lines.iter().any(is_here), "{lines:#?}");
    }

    #[test]
    fn a_call_from_a_file_that_is_gone_has_its_offset() {
        let frame = |object: &str, symbol: &str| Frame {
            object: object.into(),
            offset: 0x1234,
            symbol: symbol.into(),
        };
        let frames = [
            frame("/absent/libmpi.so.12", "PMPI_Recv"),
            frame("/absent/libmpifort.so.12", "mpi_recv_"),
            frame("/absent/solver", ""),
        ];
        let site = Symbols::of(CallSite::deciding(&frames)).call_site(&frames);
        assert_eq!(site.to_string(), "MPI_Recv, called from solver+0x1234");
    }
}
