//! What the settings ask for.

use flint_core::settings::{CHECK, PROFILE, TRACE, TRACE_LIMIT};
use flint_core::{Error, ErrorClass, Result};

pub struct Wishes {
    pub checks: Option<Checks>,
    pub profile: bool,
    pub trace: Option<String>,
    /// The most calls and messages that the log holds.
    pub limit: usize,
}

/// A kind of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Types,
    Buffering,
    Changes,
    Overlap,
    Leaks,
    Unreceived,
    Threads,
    Streams,
    Windows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checks {
    /// A bit for each kind.
    kinds: u32,
    /// Whether the job goes on after a finding.
    pub only_warns: bool,
}

impl Wishes {
    pub fn from_settings() -> Result<Option<Self>> {
        let trace = Some(TRACE.value()).filter(|path| !path.is_empty());
        let (checks, profile) = (Checks::parse(&CHECK.value())?, PROFILE.is_on()?);
        if checks.is_none() && !profile && trace.is_none() {
            return Ok(None);
        }
        let limit = TRACE_LIMIT.value();
        let limit = limit.parse::<u32>().map_err(|_| {
            let name = TRACE_LIMIT.name;
            Error::new(ErrorClass::Arg, format!("{name} is {limit:?}; use a number below 2^32"))
        })?;
        Ok(Some(Self { checks, profile, trace, limit: limit as usize }))
    }

    pub fn keeps_log(&self) -> bool {
        self.profile || self.trace.is_some()
    }
}

impl Kind {
    /// By kind.
    const NAMES: [&str; 9] = [
        "types",
        "buffering",
        "changes",
        "overlap",
        "leaks",
        "unreceived",
        "threads",
        "streams",
        "windows",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Checks {
    const ALL: u32 = (1 << Kind::NAMES.len()) - 1;

    /// A list that names no kind to include starts from all.
    fn parse(text: &str) -> Result<Option<Self>> {
        if matches!(text, "" | "0") {
            return Ok(None);
        }
        let bit = |name: &str| {
            let index = Kind::NAMES.iter().position(|&known| known == name).ok_or_else(|| {
                let (setting, kinds) = (CHECK.name, Kind::NAMES.join(", "));
                let message = format!(
                    "{setting} is {text:?}; use 0, 1, or a list of: all, warn, {kinds}; \
                     a minus before a kind leaves it out"
                );
                Error::new(ErrorClass::Arg, message)
            });
            index.map(|index| 1 << index)
        };
        let (mut included, mut excluded, mut only_warns) = (0, 0, false);
        for word in text.split(',').map(str::trim) {
            match (word, word.strip_prefix('-')) {
                ("1" | "all", _) => included = Self::ALL,
                ("warn", _) => only_warns = true,
                (_, Some(name)) => excluded |= bit(name)?,
                (name, None) => included |= bit(name)?,
            }
        }
        let kinds = if included == 0 { Self::ALL } else { included } & !excluded;
        Ok(Some(Self { kinds, only_warns }))
    }

    pub fn has(self, kind: Kind) -> bool {
        self.kinds & 1 << kind as u32 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Checks {
        Checks::parse(text).unwrap().unwrap()
    }

    #[test]
    fn a_list_includes_and_excludes_kinds() {
        assert_eq!(Checks::parse("0").unwrap(), None);
        assert_eq!(parse("1"), Checks { kinds: Checks::ALL, only_warns: false });
        assert_eq!(parse("warn"), Checks { kinds: Checks::ALL, only_warns: true });
        assert_eq!(parse("-leaks"), parse("all, -leaks"));
        assert!(!parse("-leaks").has(Kind::Leaks) && parse("-leaks").has(Kind::Windows));
        assert!(parse("types,windows").has(Kind::Windows) && !parse("types").has(Kind::Leaks));
    }

    #[test]
    fn an_unknown_word_is_refused_with_the_known_ones() {
        let error = Checks::parse("all,typos").unwrap_err();
        assert!(error.message().contains("\"all,typos\"") && error.message().contains("overlap"));
    }
}
