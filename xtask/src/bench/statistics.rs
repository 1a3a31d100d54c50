//! Medians and means.

/// The most that a row counts for in a mean, so that a few large wins cannot hide the rest.
pub const RATIO_CAP: f64 = 4.0;

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some((values[(values.len() - 1) / 2] + upper) / 2.0)
}

/// The geometric mean of ratios, each taken as at most [`RATIO_CAP`].
pub fn capped_mean(ratios: &[f64]) -> Option<f64> {
    let logarithms: f64 = ratios.iter().map(|ratio| ratio.min(RATIO_CAP).log2()).sum();
    (!ratios.is_empty()).then(|| (logarithms / ratios.len() as f64).exp2())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_the_middle_or_between_the_two_middles() {
        assert_eq!(median([900.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median([4.0, 900.0, 1.0, 2.0]), Some(3.0));
        assert_eq!(median([]), None);
    }

    #[test]
    fn a_large_win_is_capped_and_a_large_loss_is_not() {
        assert_eq!(capped_mean(&[1000.0, 1.0]), Some(2.0));
        assert_eq!(capped_mean(&[1000.0, 1.0 / 64.0]), Some(0.25));
        assert_eq!(capped_mean(&[]), None);
    }
}
