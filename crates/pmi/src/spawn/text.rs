//! A spawn request as text: for each command a block from `mcmd=spawn` to `endcmd`, with one
//! `key=value` on a line. Values are taken as they stand, unless the block says that they are
//! [`escape`]d, which only Flint's server understands.

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use super::{Command, Spawn};
use crate::{Error, MAX_VALUE_LEN, wire};

pub const START: &str = "mcmd=spawn";
const END: &str = "endcmd";
const ESCAPED: &str = "flint_escaped";
/// The request with which a spawned job stops sharing its parents' fate.
pub const PART: &str = "flint_part";
/// The longest request: several times what the kernel lets a program be given.
pub const LIMIT: usize = 64 << 20;

/// Printable ASCII without spaces or `=`.
pub fn escape(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for &byte in bytes {
        if byte.is_ascii_graphic() && !b"%=".contains(&byte) {
            text.push(byte.into());
        } else {
            text.extend(["%", &wire::encode(&[byte])]);
        }
    }
    text
}

pub fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next()?);
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2)?;
        bytes.extend(wire::decode(code)?.into_iter().chain(rest.bytes()));
    }
    Some(bytes)
}

pub fn encode(request: &Spawn, escapes: bool) -> Result<Vec<u8>, Error> {
    let mut out = Vec::new();
    for (index, command) in request.commands.iter().enumerate() {
        let number = |key: &str, value: usize| (key.to_owned(), value.to_string().into());
        let (program, arguments) = command.words.split_first().expect("a command has a program");
        // MPICH's launcher needs them in this order.
        let mut fields: Vec<(String, OsString)> = vec![
            number("nprocs", command.ranks as usize),
            ("execname".into(), program.clone()),
            number("totspawns", request.commands.len()),
            number("spawnssofar", index + 1),
            number("argcnt", arguments.len()),
        ];
        fields.extend((1..).zip(arguments).map(|(at, word)| (format!("arg{at}"), word.clone())));
        let values = request.values.iter().map(|(key, value)| (key.clone(), value.into()));
        for (name, pairs) in [("preput", values.collect()), ("info", command.info.clone())] {
            fields.push(number(&format!("{name}_num"), Vec::len(&pairs)));
            for (at, (key, value)) in pairs.into_iter().enumerate() {
                fields.push((format!("{name}_key_{at}"), key.into()));
                fields.push((format!("{name}_val_{at}"), value));
            }
        }
        fields.extend(escapes.then(|| number(ESCAPED, 1)));

        out.extend([START, "\n"].concat().bytes());
        for (key, value) in fields {
            let value = value.into_vec();
            let value = if escapes { escape(&value).into() } else { plain(value)? };
            out.extend([key.as_bytes(), b"=", &value, b"\n"].concat());
        }
        out.extend([END, "\n"].concat().bytes());
    }
    if out.len() > LIMIT {
        return Err(Error(format!("the commands and their variables are over {LIMIT} bytes")));
    }
    Ok(out)
}

fn plain(value: Vec<u8>) -> Result<Vec<u8>, Error> {
    if (1..=MAX_VALUE_LEN).contains(&value.len()) && !value.contains(&b'\n') {
        return Ok(value);
    }
    let shown = value[..value.len().min(64)].escape_ascii();
    let rule = format!("this launcher takes one line of 1 to {MAX_VALUE_LEN} bytes");
    Err(Error(format!("\"{shown}\" cannot be passed on, since {rule}")))
}

/// Gathers a request from its lines.
#[derive(Default)]
pub struct Reader {
    request: Spawn,
    fields: HashMap<String, String>,
    bytes: usize,
}

impl Reader {
    /// `None` if the request is malformed, and else the request if this was its last line.
    pub fn take(&mut self, line: &str) -> Option<Option<Spawn>> {
        self.bytes = Some(self.bytes + line.len() + 1).filter(|&bytes| bytes <= LIMIT)?;
        if line != END {
            let (key, value) = line.split_once('=')?;
            self.fields.insert(key.into(), value.into());
            return Some(None);
        }
        let fields = std::mem::take(&mut self.fields);
        let number = |key: &str| fields.get(key)?.parse::<u32>().ok();
        let word = |key: &str| {
            let text = fields.get(key)?;
            let bytes =
                if number(ESCAPED).is_some() { unescape(text)? } else { text.clone().into() };
            Some(OsString::from_vec(bytes))
        };
        let pairs = |name: &str| -> Option<Vec<_>> {
            let pair = |at| {
                let key = word(&format!("{name}_key_{at}"))?.into_string().ok()?;
                Some((key, word(&format!("{name}_val_{at}"))?))
            };
            (0..number(&format!("{name}_num")).unwrap_or(0)).map(pair).collect()
        };
        let arguments = (1..=number("argcnt").unwrap_or(0)).map(|at| word(&format!("arg{at}")));
        let words = [word("execname")].into_iter().chain(arguments).collect::<Option<_>>()?;
        self.request.commands.push(Command {
            ranks: number("nprocs")?,
            words,
            info: pairs("info")?,
        });
        for (key, value) in pairs("preput")? {
            self.request.values.retain(|pair| pair.0 != key);
            self.request.values.push((key, value.into_string().ok()?));
        }
        let is_last = self.request.commands.len() >= number("totspawns")? as usize;
        Some(is_last.then(|| std::mem::take(&mut self.request)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(argument: &[u8]) -> Spawn {
        let command = |ranks| Command {
            ranks,
            words: vec!["a b".into(), OsString::from_vec(argument.into())],
            info: vec![("wdir".into(), "/x=y".into())],
        };
        Spawn { commands: vec![command(2), command(1)], values: vec![("k".into(), "v".into())] }
    }

    fn read(bytes: &[u8]) -> Vec<Spawn> {
        let mut reader = Reader::default();
        str::from_utf8(bytes).unwrap().lines().filter_map(|it| reader.take(it).unwrap()).collect()
    }

    #[test]
    fn a_request_survives_the_wire() {
        let every_byte: Vec<_> = (0..=255).collect();
        for (argument, escapes) in [(&b"50% of x"[..], false), (b"", true), (&every_byte, true)] {
            assert_eq!(read(&encode(&request(argument), escapes).unwrap()), [request(argument)]);
        }
    }

    #[test]
    fn what_another_launcher_would_misread_is_refused() {
        assert!(encode(&request(b"two\nlines"), false).is_err());
        assert_eq!(unescape("%4"), None);
        assert!(Reader::default().take(END).is_none());
    }
}
