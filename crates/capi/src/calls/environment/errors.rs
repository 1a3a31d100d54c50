//! Error classes, codes and strings.
#![forbid(unsafe_code)]

use flint_core::{Error, ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{Out, OutText, Text, invalid};
use crate::codes::{self, added};

pub fn error_class<A: Abi>(code: i32, class: Out<i32>) -> Result<()> {
    class.set(codes::class_of::<A>(code).ok_or_else(|| no_code(code))?)
}

pub fn error_string<A: Abi>(code: i32, string: OutText, length: Out<i32>) -> Result<()> {
    let text = codes::describe::<A>(code).ok_or_else(|| no_code(code))?;
    string.set(text, A::MAX_ERROR_STRING, length)
}

fn no_code(code: i32) -> Error {
    invalid(ErrorClass::Arg, "errorcode", code, "which is not an error code")
}

pub fn add_error_class<A: Abi>(class: Out<i32>) -> Result<()> {
    class.set(added::add_class::<A>()?)
}

pub fn add_error_code<A: Abi>(class: i32, code: Out<i32>) -> Result<()> {
    code.set(added::add_code::<A>(class)?)
}

pub fn add_error_string<A: Abi>(code: i32, string: Text) -> Result<()> {
    string.at_most(A::MAX_ERROR_STRING, ErrorClass::Arg).and_then(|it| added::add_string(code, it))
}

pub fn remove_error_class<A: Abi>(class: i32) -> Result<()> {
    added::remove_class::<A>(class)
}

pub fn remove_error_code(code: i32) -> Result<()> {
    added::remove_code(code)
}

pub fn remove_error_string(code: i32) -> Result<()> {
    added::remove_string(code)
}
