//! What `mpiexec` tells each of its copies on the hosts, as words that no launcher or shell alters.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;

use crate::hosts::Entry;
use crate::placement::Round;

/// Far below the kernel's limit for one argument.
const WORD_LEN: usize = 16 << 10;

#[derive(Debug, PartialEq, Eq)]
pub struct Errand {
    pub directory: PathBuf,
    /// The number of ranks of each program.
    pub ranks: Vec<usize>,
    pub round: Round,
    /// The user's command line.
    pub arguments: Vec<OsString>,
}

impl Errand {
    /// Fields end with a comma, unusual bytes are `%XX`, and each word begins with `+`.
    pub fn encode(&self) -> Vec<String> {
        let ranks: String = self.ranks.iter().map(|ranks| format!("{ranks}/")).collect();
        let round: String =
            self.round.0.iter().map(|it| format!("{}/{}/", it.host, it.slots)).collect();
        let fields = [self.directory.as_os_str(), ranks.as_ref(), round.as_ref()];
        let mut text = Vec::new();
        for field in fields.into_iter().chain(self.arguments.iter().map(AsRef::as_ref)) {
            for &byte in field.as_bytes() {
                match byte.is_ascii_alphanumeric() || b"./_-".contains(&byte) {
                    true => text.push(byte),
                    false => text.extend(format!("%{byte:02x}").bytes()),
                }
            }
            text.push(b',');
        }
        text.chunks(WORD_LEN).map(|word| format!("+{}", word.escape_ascii())).collect()
    }

    pub fn decode(words: &[OsString]) -> Option<Errand> {
        let text: Option<String> = words.iter().map(|it| it.to_str()?.strip_prefix('+')).collect();
        let fields: Option<Vec<_>> = text?.split_terminator(',').map(unescape).collect();
        let fields = fields?;
        let [directory, ranks, round, arguments @ ..] = &fields[..] else { return None };
        let ranks = ranks.to_str()?.split_terminator('/').map(|ranks| ranks.parse().ok());
        let round: Vec<_> = round.to_str()?.split_terminator('/').collect();
        let entry = |pair: &[&str]| {
            Some(Entry { host: pair[0].into(), slots: flint_job::count(pair.get(1)?).ok()? })
        };
        Some(Errand {
            directory: directory.into(),
            ranks: ranks.collect::<Option<_>>()?,
            round: Round(round.chunks(2).map(entry).collect::<Option<_>>()?),
            arguments: arguments.to_vec(),
        })
    }
}

fn unescape(field: &str) -> Option<OsString> {
    let mut parts = field.split('%');
    let mut bytes = Vec::from(parts.next()?);
    for part in parts {
        let (hex, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(hex, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(OsString::from_vec(bytes))
}

#[test]
fn every_byte_arrives() {
    let arguments = [vec![], (1..=255).cycle().take(40_000).collect(), b":".into(), vec![]];
    let errand = Errand {
        directory: "/a b,%".into(),
        ranks: vec![2, 3],
        round: Round(vec![Entry { host: "me@a".into(), slots: 2 }]),
        arguments: arguments.map(OsString::from_vec).into(),
    };
    let words: Vec<_> = errand.encode().into_iter().map(OsString::from).collect();
    assert!(words.len() > 1);
    assert_eq!(Errand::decode(&words), Some(errand));
    assert_eq!(Errand::decode(&["+a,%4".into()]), None);
}
