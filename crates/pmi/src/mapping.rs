//! `PMI_process_mapping`, the text in which a launcher says which host each rank is on.
//!
//! ```text
//! mapping = "(vector," list ")"
//! list    = term {"," term}
//! term    = (host | "(" first_host "," hosts "," ranks_each ")" | "[" list "]") ["x" times]
//! ```
//! A list that is shorter than the job starts again from its beginning.

/// How deep brackets may nest. Launchers use one level.
const MAX_DEPTH: u32 = 8;

/// The host of each of `size` ranks, or `None` if `text` is no mapping. Time and memory follow
/// `size` and the text's length, whatever numbers it holds.
pub fn parse(text: &str, size: u32) -> Option<Vec<u32>> {
    let rest = text.strip_prefix("(vector,")?.strip_suffix(')')?;
    let mut parser = Parser { rest, hosts: Vec::new(), size: size as usize };
    parser.list(0)?;
    parser.repeat(0, u32::MAX);
    (parser.rest.is_empty() && parser.hosts.len() == parser.size).then_some(parser.hosts)
}

/// The mapping in which each of `runs` gives a host's number and how many ranks come next on it.
pub fn describe_hosts(runs: impl IntoIterator<Item = (usize, usize)>) -> String {
    let mut blocks: Vec<[usize; 3]> = Vec::new();
    for (host, ranks) in runs {
        match blocks.last_mut() {
            Some([first, hosts, each]) if *first + *hosts == host && *each == ranks => *hosts += 1,
            _ => blocks.push([host, 1, ranks]),
        }
    }
    let terms = blocks.iter().map(|[first, hosts, each]| format!(",({first},{hosts},{each})"));
    format!("(vector{})", String::from_iter(terms))
}

struct Parser<'a> {
    rest: &'a str,
    /// Never longer than `size`.
    hosts: Vec<u32>,
    size: usize,
}

impl Parser<'_> {
    fn list(&mut self, depth: u32) -> Option<()> {
        loop {
            self.term(depth)?;
            if self.skip(',').is_none() {
                return Some(());
            }
        }
    }

    fn term(&mut self, depth: u32) -> Option<()> {
        let start = self.hosts.len();
        if self.skip('(').is_some() {
            let first = self.number_before(',')?;
            let (hosts, ranks_each) = (self.number_before(',')?, self.number_before(')')?);
            self.place(first, hosts, ranks_each)?;
        } else if depth < MAX_DEPTH && self.skip('[').is_some() {
            self.list(depth + 1)?;
            self.skip(']')?;
        } else {
            let host = self.number()?;
            self.place(host, 1, 1)?;
        }
        if self.skip('x').is_some() {
            let times = self.number().filter(|&times| times > 0)?;
            self.repeat(start, times);
        }
        Some(())
    }

    fn place(&mut self, first: u32, hosts: u32, ranks_each: u32) -> Option<()> {
        let hosts = first..first.checked_add(if ranks_each == 0 { 0 } else { hosts })?;
        let ranks = hosts.flat_map(|host| std::iter::repeat_n(host, ranks_each as usize));
        self.hosts.extend(ranks.take(self.size - self.hosts.len()));
        Some(())
    }

    /// Makes the entries from `start` on appear `times` times in all.
    fn repeat(&mut self, start: usize, times: u32) {
        let period = self.hosts.len() - start;
        let end = period.saturating_mul(times as usize).saturating_add(start).min(self.size);
        for at in self.hosts.len()..end {
            self.hosts.push(self.hosts[at - period]);
        }
    }

    fn skip(&mut self, mark: char) -> Option<()> {
        self.rest = self.rest.strip_prefix(mark)?;
        Some(())
    }

    fn number(&mut self) -> Option<u32> {
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let (number, rest) = self.rest.split_at(digits);
        self.rest = rest;
        number.parse().ok()
    }

    fn number_before(&mut self, mark: char) -> Option<u32> {
        self.number().filter(|_| self.skip(mark).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn reads_what_launchers_write() {
        for (text, hosts) in [
            ("(vector,(0,2,2))", &[0, 0, 1, 1][..]),
            ("(vector,(0,2,1))", &[0, 1, 0, 1, 0]),
            ("(vector,(0,1,3),(1,2,1))", &[0, 0, 0, 1, 2]),
            ("(vector,[(0,2,1)]x2)", &[0, 1, 0, 1]),
            ("(vector,[(0,2,1),5]x2,3x2,1)", &[0, 1, 5, 0, 1, 5, 3, 3, 1]),
            ("(vector,(0,4000000000,4000000000))", &[0, 0]),
        ] {
            assert_eq!(parse(text, hosts.len() as u32).as_deref(), Some(hosts), "{text}");
        }
    }

    #[test]
    fn a_description_joins_equal_hosts() {
        let text = super::describe_hosts([(0, 2), (1, 2), (2, 1), (0, 1)]);
        assert_eq!(text, "(vector,(0,2,2),(2,1,1),(0,1,1))");
    }

    #[test]
    fn refuses_other_text() {
        let deep = format!("(vector,{}0{})", "[".repeat(5000), "]".repeat(5000));
        for text in ["", "(vector,)", "(vector,(0,9,0))", "(vector,(0,1))", "(vector,0))", &deep] {
            assert_eq!(parse(text, 2), None, "{text}");
        }
    }
}
