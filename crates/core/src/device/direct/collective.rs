//! How the ranks of a persistent collective agree on the direct path. All take it, or none.
//!
//! Where their arguments do not agree, none does, and the host's executor says what is wrong.

use std::ops::Range;

use flint_gpu::{Context, Reduction};
use flint_plan::{Collective, Neighbours};

use super::Direct;
use super::card::{Card, Ring};
use super::counters::Counters;
use super::draft::{Draft, Part};
use super::recipe::{Call, Recipe, Side};
use crate::collective::OwnedArguments;
use crate::{Arguments, Blocks, Buffer, Comm, Rank, Reducer, Result, Root};

/// Each rank waits for all others, and may read from all.
const MOST_RANKS: u32 = 64;
/// In a table of parts, stands for any reader.
const ANYONE: u64 = u64::MAX;
/// What a rank says before its card: the number of its parts, and a signature, or 0 for a refusal.
const HEAD: usize = 2;

/// A rank's parts: their reader, their offset in a slot, and their length.
type Table = Vec<[u64; 3]>;

/// What the ranks have published, less what this one has taken.
struct Market {
    cards: Vec<Card>,
    tables: Vec<Table>,
    rank: u32,
}

impl Comm {
    /// Whether the ranks should [`seek_direct`](Self::seek_direct). All get the same answer.
    pub(crate) fn may_go_direct(&self) -> Result<bool> {
        Ok(super::is_on()?
            && !self.is_inter()
            && self.size() <= MOST_RANKS
            && self.lane.runtime.is_on_one_host(self.group()))
    }

    /// The direct path of a collective, and its arguments. This waits for all ranks. One without a
    /// `context` refuses.
    pub(crate) fn seek_direct(
        &self,
        context: Option<&'static Context>,
        arguments: Arguments<'_>,
    ) -> Result<(Option<Direct>, OwnedArguments)> {
        let Arguments { collective, root, in_place, .. } = arguments;
        let reducer = arguments.reducer.clone();
        let mut sides = [&arguments.input, &arguments.output].map(|blocks| Side {
            buffers: Vec::new(),
            count: if let Blocks::Even { count, .. } = *blocks { Some(count) } else { None },
        });
        let mut owned = OwnedArguments::of(arguments)?;
        for (index, side) in sides.iter_mut().enumerate() {
            owned.change_blocks(index, |blocks| {
                side.buffers = blocks.to_vec();
                Ok(())
            })?;
        }
        let (rank, size, [input, output]) = (self.rank(), self.size(), &sides);
        let root = match root {
            Root::None => Some(0),
            Root::Rank(root) if root < size => Some(root),
            _ => None,
        };
        let wish = root.zip(context).and_then(|(root, context)| {
            let neighbours = self.neighbours();
            let call = Call { collective, rank, size, root, in_place, input, output, neighbours };
            Some((context, call.recipe()?, signature(&call, reducer.as_ref())?))
        });
        Ok((self.agree_on_path(wish, reducer.as_ref())?, owned))
    }

    fn neighbours(&self) -> Option<Neighbours> {
        let ranks =
            |ranks: Vec<Rank>| ranks.into_iter().map(|rank| rank.0.try_into().ok()).collect();
        self.topology().map(|topology| Neighbours {
            sources: ranks(topology.sources(self.rank())),
            destinations: ranks(topology.destinations(self.rank())),
            is_cartesian: topology.is_cartesian(),
        })
    }

    fn agree_on_path(
        &self,
        wish: Option<(&'static Context, Recipe<'_>, u64)>,
        reducer: Option<&Reducer>,
    ) -> Result<Option<Direct>> {
        let (runtime, mut said) = (self.lane.runtime, [0; HEAD + Card::WORDS]);
        let drafted = wish.and_then(|(context, recipe, signature)| {
            let mut draft = Draft::new(runtime, context);
            let parts = Vec::from_iter(recipe.gives.iter().map(|(_, part)| part.clone()));
            let (card, offsets) = draft.publish(&parts, 2)?;
            let table = recipe.gives.iter().zip(offsets).map(|((reader, part), offset)| {
                [reader.map_or(ANYONE, u64::from), offset as u64, part.len() as u64]
            });
            let table = Table::from_iter(table);
            said[..HEAD].copy_from_slice(&[table.len() as u64, signature]);
            said[HEAD..].copy_from_slice(&card.encode());
            Some((draft, recipe, table))
        });
        let all = self.gather_rows(&[said])?;
        let is_common = all.iter().all(|[_, signature, ..]| *signature == said[1]);
        let Some((mut draft, recipe, mut table)) = drafted.filter(|_| is_common) else {
            return Ok(None);
        };
        let longest = all.iter().map(|&[parts, ..]| parts as usize).fold(1, usize::max);
        table.resize(longest, [0; 3]);
        let tables = self.gather_rows(&table)?;
        let tables =
            tables.chunks(longest).zip(&all).map(|(it, said)| it[..said[0] as usize].into());
        let cards = all.iter().map(|&[_, _, card @ ..]| Card::decode(card)).collect();
        let mut market = Market { cards, tables: tables.collect(), rank: self.rank() };
        let counters = Counters::join(runtime, &market.cards[0], self.rank(), self.size());
        let direct = counters.and_then(|counters| {
            market.follow(&mut draft, recipe, reducer)?;
            draft.finish(counters, 0)
        });
        let votes = self.gather_rows(&[[direct.is_some().into()]])?;
        Ok(direct.filter(|_| !votes.contains(&[0])))
    }

    /// All ranks' rows.
    fn gather_rows<const N: usize>(&self, own: &[[u64; N]]) -> Result<Vec<[u64; N]>> {
        let mut all = vec![[0; N]; own.len() * self.size() as usize];
        let (bytes, count) = (size_of_val(own), self.size());
        // SAFETY: both outlast the call, which only reads the first.
        let (input, output) = unsafe {
            let output = Buffer::contiguous(all.as_mut_ptr().cast(), bytes * count as usize);
            (Buffer::contiguous(own.as_ptr().cast(), bytes), output)
        };
        let output = Blocks::Even { all: output, count };
        self.collective(Arguments::of(Collective::Allgather, Blocks::one(input), output))?;
        Ok(all)
    }
}

/// What all ranks must have in common, which is not 0. There is none for an operation of the application's.
fn signature(call: &Call<'_>, reducer: Option<&Reducer>) -> Option<u64> {
    // A rank whose datatype has no data has no reducer, and does not agree with one that has.
    let reduction = match reducer {
        Some(it) => (it.operation()? as u64 + 1) << 16 | it.element()? as u64,
        None => 0,
    };
    Some(1 << 63 | u64::from(call.root) << 40 | (call.collective as u64) << 32 | reduction)
}

impl Market {
    fn follow(
        &mut self,
        draft: &mut Draft,
        recipe: Recipe<'_>,
        reducer: Option<&Reducer>,
    ) -> Option<()> {
        for (from, part) in &recipe.takes {
            let ring = self.take(draft, *from, part.len())?;
            draft.pull(*from, ring, part)?;
        }
        if let Some((ranks, out)) = recipe.fold {
            let operands: Option<Vec<_>> =
                ranks.map(|it| self.take(draft, it, out.len())).collect();
            fold(draft, reducer?, &operands?, &out)?;
        }
        let is_for_this_rank = |&[reader, ..]: &[u64; 3]| reader == self.rank.into();
        (!self.tables.iter().flatten().any(is_for_this_rank)).then_some(())
    }

    /// The next part that a rank has for this one, if it has the right length.
    fn take(&mut self, draft: &mut Draft, from: u32, bytes: usize) -> Option<Ring> {
        let table = &mut self.tables[from as usize];
        let place = table.iter().position(|&[it, ..]| it == ANYONE || it == self.rank.into())?;
        let [_, offset, len] = table.remove(place);
        (len as usize == bytes).then_some(())?;
        Some(draft.reach(&self.cards[from as usize])?.at(offset as usize))
    }
}

/// Reduces the operands into `out`, along the tree of the host's algorithms.
fn fold(draft: &mut Draft, reducer: &Reducer, operands: &[Ring], out: &Part<'_>) -> Option<()> {
    if let [only] = operands {
        return draft.pull_after_all(*only, out);
    }
    let (offer, bytes) =
        (|at: &[usize]| Reduction::offer(reducer.operation()?, reducer.element()?, at), out.len());
    let reduction = offer(&[])?;
    draft.enter()?.reduction_kernel().ok()?;
    draft.admit(out)?;
    let dense = out.0.dense_device_address().map(|address| address + out.1.start);
    let mut rooms = vec![match dense.filter(|&address| offer(&[address]).is_some()) {
        Some(address) => address,
        None => {
            let scratch = draft.allocate(bytes)?;
            draft.pull_after_all(Ring::fixed(scratch), out)?;
            scratch
        }
    }];
    // A result lies in the room of its depth, and an upper half is one deeper than its node.
    for _ in 1..operands.len().ilog2() {
        rooms.push(draft.allocate(bytes)?);
    }
    let mut join = |operands| draft.work.folds.push((reduction, operands, bytes));
    visit(0..operands.len(), operands, &rooms, &mut join);
    Some(())
}

fn visit(
    node: Range<usize>,
    operands: &[Ring],
    rooms: &[usize],
    join: &mut impl FnMut([Ring; 3]),
) -> Ring {
    if node.len() == 1 {
        return operands[node.start];
    }
    let (middle, out) = (node.start + node.len().next_power_of_two() / 2, Ring::fixed(rooms[0]));
    let lower = visit(node.start..middle, operands, rooms, join);
    let upper = visit(middle..node.end, operands, &rooms[1..], join);
    join([lower, upper, out]);
    out
}
