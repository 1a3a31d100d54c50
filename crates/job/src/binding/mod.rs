//! Chooses the CPUs of each rank.

#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flint_os::cpu_list;
use flint_os::cpus::LIMIT;
use flint_os::hardware::{Cpu, Unit, describe, split};

use crate::options::count;

/// How ranks are placed.
#[derive(Default)]
pub struct Policy {
    bind: Bind,
    /// Deal the ranks out over these units, so many at a time.
    deal: Option<(Unit, Option<usize>)>,
    /// Number the ranks through each unit in turn, not in the order of dealing.
    consecutive: bool,
    /// How many cores a rank gets.
    pub cores_each: Option<usize>,
    /// The only CPUs to use.
    pub within: Option<Vec<usize>>,
}

#[derive(Default)]
enum Bind {
    /// Disjoint shares that cover every CPU, so that a rank's threads and a second job have room.
    #[default]
    Shares,
    None,
    Units(Unit, usize),
    Lists(Vec<Vec<usize>>),
}

impl Policy {
    /// Takes the value of `-bind-to`.
    pub fn bind_to(&mut self, text: &str) -> Result<()> {
        let text = text.to_lowercase();
        self.bind = match text.split_once(':').unwrap_or((&text, "1")) {
            ("none", _) => Bind::None,
            ("user", lists) => {
                let lists = lists.split(',').map(|list| cpu_list::parse(&list.replace('+', ",")));
                Bind::Lists(lists.collect::<Option<_>>().context("expected CPUs like 0,2+3")?)
            }
            (unit, "overload-allowed" | "if-supported") => Bind::Units(parse_unit(unit)?, 1),
            (unit, number) => Bind::Units(parse_unit(unit)?, count(number)?),
        };
        Ok(())
    }

    /// Takes the value of `-map-by`, and returns the ranks per host if it gives them.
    pub fn map_by(&mut self, text: &str) -> Result<Option<usize>> {
        let text = text.to_lowercase();
        let mut parts = text.split([':', ',']);
        let mut next = || parts.next().unwrap_or_default();
        let (group, unit) = match next() {
            "ppr" => (Some(count(next())?), parse_unit(next())?),
            "" | "none" => (None, Unit::Host),
            unit => (None, parse_unit(unit)?),
        };
        for modifier in parts {
            match modifier.strip_prefix("pe=") {
                Some(cores) => self.cores_each = Some(count(cores)?),
                None if matches!(modifier, "oversubscribe" | "span" | "hwtcpus") => {}
                None => bail!("`{modifier}` is not supported; see `mpiexec --help`"),
            }
        }
        self.deal = (unit != Unit::Host).then_some((unit, group));
        Ok(group.filter(|_| unit == Unit::Host))
    }

    /// Takes the value of `-rank-by`. A unit as wide as a socket is taken to be that of `-map-by`.
    pub fn rank_by(&mut self, text: &str) -> Result<()> {
        self.consecutive = match text.to_lowercase().split(':').next().unwrap_or_default() {
            "fill" | "slot" => true,
            "span" => false,
            unit => parse_unit(unit)? >= Unit::Core,
        };
        Ok(())
    }

    /// The number of ranks that `-map-by ppr:N:UNIT` asks for.
    pub fn ranks_to_fill(&self, system: &Path, allowed: &[usize]) -> Option<usize> {
        let (unit, group) = self.deal?;
        Some(group? * split(&describe(system, &self.usable(allowed)), unit).len().max(1))
    }

    fn usable(&self, allowed: &[usize]) -> Vec<usize> {
        let usable = |cpu: &usize| self.within.as_ref().is_none_or(|within| within.contains(cpu));
        allowed.iter().copied().filter(usable).collect()
    }

    /// The CPUs of each rank. `system` is where the kernel describes them.
    pub fn assign(
        &self,
        system: &Path,
        allowed: &[usize],
        ranks: usize,
    ) -> Result<Vec<Vec<usize>>> {
        let listed = if let Bind::Lists(lists) = &self.bind { &lists[..] } else { &[] };
        for cpu in self.within.iter().chain(listed).flatten() {
            let allowed_list = || cpu_list::format(allowed);
            ensure!(
                allowed.contains(cpu),
                "CPU {cpu} is not among the allowed CPUs, {}",
                allowed_list()
            );
        }
        let numbers = self.usable(allowed);
        let units = match (&self.bind, self.cores_each) {
            (Bind::Lists(lists), _) => {
                return Ok(lists.iter().cycle().take(ranks).cloned().collect());
            }
            (Bind::None, _) => return Ok(vec![numbers; ranks]),
            (Bind::Shares, None) if ranks == 1 || ranks > numbers.len() => {
                return Ok(vec![numbers; ranks]);
            }
            (Bind::Shares, None) => None,
            (Bind::Units(unit, each), None) => Some((*unit, *each)),
            (Bind::Units(Unit::Thread, _), Some(each)) => Some((Unit::Thread, each)),
            (_, Some(each)) => Some((Unit::Core, each)),
        };

        ensure!(!numbers.is_empty(), "cannot bind on a host with over {LIMIT} CPUs");
        let cpus = describe(system, &numbers);
        let (over, group) = match self.deal {
            // Cores and threads are handed out in order anyway, several to a rank if need be.
            Some((unit, None))
                if unit >= Unit::Core && units.is_none_or(|it| it.0 == unit || it.1 > 1) =>
            {
                (Unit::Host, None)
            }
            deal => deal.unwrap_or((Unit::Host, None)),
        };
        let domains = split(&cpus, over);
        let mut members = vec![Vec::new(); domains.len()];
        (0..ranks).for_each(|rank| members[rank / group.unwrap_or(1) % domains.len()].push(rank));
        if self.consecutive {
            members.iter_mut().flatten().zip(0..).for_each(|(rank, next)| *rank = next);
        }

        let mut sets = vec![Vec::new(); ranks];
        for (domain, members) in domains.into_iter().zip(members) {
            for (place, &rank) in members.iter().enumerate() {
                let chosen = match units {
                    None => share(domain, place, members.len()),
                    Some((unit, each)) => whole_units(&cpus, domain, unit, place * each, each),
                };
                sets[rank] = chosen.iter().map(Cpu::number).collect();
            }
        }
        Ok(sets)
    }
}

fn parse_unit(name: &str) -> Result<Unit> {
    match name {
        "slot" => Ok(Unit::Host),
        "rr" => Ok(Unit::Thread),
        _ => Unit::named(name).with_context(|| {
            format!("`{name}` is not one of hwthread, core, l2cache, l3cache, numa, socket")
        }),
    }
}

/// Share `place` of `shares`: whole cores if there are enough. Sizes differ by one at most.
fn share(domain: &[Cpu], place: usize, shares: usize) -> Vec<Cpu> {
    let mut pieces = [Unit::Core, Unit::Thread].into_iter().map(|unit| split(domain, unit));
    let Some(pieces) = pieces.find(|pieces| pieces.len() >= shares) else { return domain.to_vec() };
    let edge = |place| pieces.len() * place / shares;
    pieces[edge(place)..edge(place + 1)].concat()
}

/// `each` of the units that meet `domain`, from `first` on and round again. They may reach past it.
fn whole_units(all: &[Cpu], domain: &[Cpu], unit: Unit, first: usize, each: usize) -> Vec<Cpu> {
    let pieces = split(domain, unit);
    let chosen: Vec<_> =
        (first..first + each.min(pieces.len())).map(|at| pieces[at % pieces.len()][0]).collect();
    all.iter().copied().filter(|cpu| chosen.iter().any(|it| it.shares(unit, cpu))).collect()
}
