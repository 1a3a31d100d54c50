//! What is left at the end: messages, requests and objects. Rank 0 reports them all at once.

use std::collections::BTreeMap;
use std::fmt::Write;

use flint_core::Result;
use serde::{Deserialize, Serialize};

use super::Check;
use super::finding::HEADING;
use crate::crew::Crew;
use crate::place::{self, Mark, Place};
use crate::requests::{Request, Requests};
use crate::wishes::Kind;

/// The most entries that a report shows.
const MOST_SHOWN: usize = 20;

/// What the things of one entry have in common. The graver come first.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Fault {
    Unreceived,
    Unfinished(String),
    Unfreed(String),
}

#[derive(Default, Serialize, Deserialize)]
struct Things {
    count: usize,
    /// The ranks that made the call.
    ranks: Vec<u32>,
    example: String,
}

type Entries = BTreeMap<(Fault, Mark), Things>;

impl Check {
    /// All ranks call this. Without `requests`, the program may yet receive and free.
    pub fn finish(mut self, call: &str, crew: &Crew, requests: Option<&Requests>) -> Result<()> {
        self.notes.await_all(self.runtime, crew)?;
        self.file_notes();
        let own = requests.map(|requests| self.leftovers(requests)).unwrap_or_default();
        let mut entries = Entries::new();
        for (key, things) in crew.gather(own)?.into_iter().flatten().flatten() {
            let all = entries
                .entry(key)
                .or_insert(Things { example: things.example, ..Things::default() });
            all.count += things.count;
            all.ranks.extend(things.ranks);
        }
        if !entries.is_empty() {
            crate::print(&describe(call, entries));
        }
        Ok(())
    }

    fn leftovers(&self, requests: &Requests) -> Entries {
        let (mut entries, own) = (Entries::new(), self.judge.process);
        let unreceived = self.messages.unreceived().filter(|_| self.judge.wants(Kind::Unreceived));
        for (sender, sent) in unreceived {
            let mark = self.notes.description(sender, sent.description).mark.clone();
            let things = entries.entry((Fault::Unreceived, mark)).or_default();
            let (bytes, tag) = (sent.bytes, sent.tag);
            things.example =
                format!("{bytes} bytes with tag {tag} from rank {sender} to rank {own}");
            things.count += 1;
            if !things.ranks.contains(&sender) {
                things.ranks.push(sender);
            }
        }

        let mut counts = rustc_hash::FxHashMap::<(bool, &str, Place), usize>::default();
        let objects = self.objects.values().map(|&(noun, place)| (false, noun, place));
        let all = requests.iter().map(fault_of).chain(objects);
        all.filter(|_| self.judge.wants(Kind::Leaks))
            .for_each(|it| *counts.entry(it).or_default() += 1);
        for ((is_unfinished, noun, place), count) in counts {
            let fault = if is_unfinished { Fault::Unfinished } else { Fault::Unfreed };
            let things = entries.entry((fault(noun.into()), place.mark())).or_default();
            (things.count, things.ranks) = (things.count + count, vec![own]);
        }
        entries
    }
}

/// Whether a request that is left lacks its completion, and not only a free, and what it is.
fn fault_of(request: &Request) -> (bool, &'static str, Place) {
    let is_unfinished = request.active.is_some() || request.work.is_none();
    let noun = match request.place.call {
        "MPI_Mprobe" | "MPI_Improbe" => "probed message",
        _ if request.is_persistent => "persistent request",
        _ => "request",
    };
    (is_unfinished, noun, request.place)
}

fn describe(call: &str, entries: Entries) -> String {
    let calls = place::show(entries.keys().take(MOST_SHOWN).map(|key| &key.1));
    let (mut text, total) = (format!("{HEADING} left over at {call}\n"), entries.len());
    for (((fault, _), Things { count, mut ranks, example }), call) in entries.into_iter().zip(calls)
    {
        let plural = if count == 1 { "" } else { "s" };
        _ = match fault {
            Fault::Unreceived if count == 1 => writeln!(text, "  1 unreceived message: {example}"),
            Fault::Unreceived => writeln!(text, "  {count} unreceived messages, such as {example}"),
            Fault::Unfinished(noun) => {
                writeln!(text, "  {count} leaked {noun}{plural}, never completed")
            }
            Fault::Unfreed(noun) => writeln!(text, "  {count} leaked {noun}{plural}, never freed"),
        };
        ranks.sort_unstable();
        ranks.dedup();
        let plural = if ranks.len() == 1 { "" } else { "s" };
        let ranks =
            flint_os::cpu_list::format(&Vec::from_iter(ranks.into_iter().map(|it| it as usize)));
        _ = writeln!(text, "    rank{plural} {ranks}: {call}");
    }
    if total > MOST_SHOWN {
        _ = writeln!(text, "  and what {} more calls have left", total - MOST_SHOWN);
    }
    text
}
