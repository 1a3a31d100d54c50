//! Balanced grids for a number of ranks.
#![forbid(unsafe_code)]

use crate::{Error, ErrorClass, Result};

/// Replaces the zeros in `dims` by numbers, in non-increasing order, that make the product `nodes`.
///
/// The largest and the smallest of them differ as little as possible. Among such choices the
/// smallest is as large as possible, then the second smallest, and so on.
pub fn balance_dims(nodes: u32, dims: &mut [u32]) -> Result<()> {
    let given = dims.iter().fold(1_u64, |product, &len| product.saturating_mul(len.max(1).into()));
    let complain = |cause| Err(Error::new(ErrorClass::Dims, format!("nnodes is {nodes}, {cause}")));
    if nodes == 0 {
        return complain("but must be positive".into());
    } else if dims.is_empty() && nodes != 1 {
        return complain("but a grid with no dimensions has 1".into());
    } else if !u64::from(nodes).is_multiple_of(given) {
        return complain(format!("but the positive dims make it a multiple of {given}"));
    }
    let free = dims.iter().filter(|&&len| len == 0).count();
    let mut factors = balanced_factors(nodes / given as u32, free);
    dims.iter_mut().filter(|len| **len == 0).for_each(|len| *len = factors.pop().unwrap_or(1));
    Ok(())
}

/// The prime factors of `number`, ascending and with repeats.
pub(super) fn prime_factors(mut number: u32) -> Vec<u32> {
    let (mut primes, mut candidate) = (Vec::new(), 2);
    while candidate <= number / candidate {
        if number.is_multiple_of(candidate) {
            primes.push(candidate);
            number /= candidate;
        } else {
            candidate += 1;
        }
    }
    primes.extend((number > 1).then_some(number));
    primes
}

/// The divisors of `number`, ascending.
pub(super) fn divisors(number: u32) -> Vec<u32> {
    let mut divisors = vec![1];
    for prime in prime_factors(number) {
        divisors.extend(divisors.clone().iter().map(|divisor| divisor * prime));
        divisors.sort_unstable();
        divisors.dedup();
    }
    divisors
}

/// The best `count` factors, ascending, less those that are 1.
fn balanced_factors(number: u32, count: usize) -> Vec<u32> {
    let primes = prime_factors(number);
    if count >= primes.len() || count == 0 {
        return primes;
    }
    let mut search = Search {
        divisors: divisors(number),
        largest_prime: primes[primes.len() - 1].into(),
        chosen: Vec::new(),
        best: Vec::new(),
        spread: number,
    };
    search.extend(number, count as u32);
    search.best
}

/// Branch and bound over ascending lists of factors. Larger factors are tried first, so the first
/// list to reach a spread wins its ties.
struct Search {
    divisors: Vec<u32>,
    largest_prime: u64,
    chosen: Vec<u32>,
    best: Vec<u32>,
    /// The difference between the ends of `best`.
    spread: u32,
}

impl Search {
    /// Tries each way to add `count` factors whose product is `rest`.
    fn extend(&mut self, rest: u32, count: u32) {
        if count == 1 {
            let spread = rest - self.chosen.first().unwrap_or(&rest);
            if spread < self.spread {
                (self.best, self.spread) = ([&self.chosen[..], &[rest]].concat(), spread);
            }
            return;
        }
        let floor = self.chosen.last().copied().unwrap_or(2);
        let leaves_enough = |&factor: &u32| u64::from(factor).saturating_pow(count) <= rest.into();
        for at in (0..self.divisors.partition_point(leaves_enough)).rev() {
            let factor = self.divisors[at];
            // No factor of a better list is above this. Smaller factors here only make that harder.
            let ceiling =
                u64::from(*self.chosen.first().unwrap_or(&factor)) + u64::from(self.spread) - 1;
            let reach = ceiling.saturating_pow(count - 1).saturating_mul(factor.into());
            if factor < floor || ceiling < self.largest_prime || reach < rest.into() {
                break;
            }
            if rest.is_multiple_of(factor) {
                self.chosen.push(factor);
                self.extend(rest / factor, count - 1);
                self.chosen.pop();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn balanced(nodes: u32, dims: &[u32]) -> Result<Vec<u32>> {
        let mut dims = dims.to_vec();
        balance_dims(nodes, &mut dims).map(|()| dims)
    }

    /// Every ascending list of `count` factors from `floor` up.
    fn every_list(number: u32, count: usize, floor: u32) -> Vec<Vec<u32>> {
        if count == 1 {
            return Vec::from_iter((number >= floor).then(|| vec![number]));
        }
        let firsts = (floor..=number.isqrt()).filter(|&first| number.is_multiple_of(first));
        let lists = firsts.flat_map(|first| {
            let rests = every_list(number / first, count - 1, first).into_iter();
            rests.map(move |rest| [vec![first], rest].concat())
        });
        lists.collect()
    }

    fn check_against_brute_force(nodes: u32, count: usize) {
        let merit = |list: &Vec<u32>| (list[count - 1] - list[0], Reverse(list.clone()));
        let mut best = every_list(nodes, count, 1).into_iter().min_by_key(merit).unwrap();
        best.reverse();
        assert_eq!(balanced(nodes, &vec![0; count]).unwrap(), best, "{nodes}");
    }

    #[test]
    fn small_numbers_match_brute_force() {
        (1..=2000)
            .for_each(|nodes| (1..=6).for_each(|count| check_against_brute_force(nodes, count)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn smooth_numbers_match_brute_force(
            factors in prop::collection::vec(2..24_u32, 1..=6),
            count in 1..9_usize,
        ) {
            check_against_brute_force(factors.iter().product(), count);
        }
    }

    #[test]
    fn the_hardest_ints_are_factored_in_any_number_of_dimensions() {
        for nodes in [2_095_133_040, 1_816_214_400, 2_090_188_800, 1 << 30, i32::MAX as u32] {
            for count in (1..=32).chain([100_000]) {
                let dims = balanced(nodes, &vec![0; count]).unwrap();
                assert!(dims.iter().product::<u32>() == nodes && dims.iter().rev().is_sorted());
            }
        }
    }

    #[test]
    fn given_dimensions_stay() {
        assert_eq!(balanced(60, &[0, 5, 0, 1]).unwrap(), [4, 5, 3, 1]);
        assert_eq!(balanced(1, &[]).unwrap(), []);
        for (nodes, dims) in [(7, &[0, 3, 0][..]), (0, &[0]), (2, &[]), (4, &[1 << 31; 3])] {
            assert_eq!(balanced(nodes, dims).unwrap_err().class(), ErrorClass::Dims);
        }
    }
}
