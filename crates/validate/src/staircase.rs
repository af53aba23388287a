//! Finding a threshold in few trials, by Bayesian updating (QUEST: Watson & Pelli 1983).

/// The share of right answers that defines a threshold.
const CRITERION: f64 = 0.7;

/// Right answers when the task is hopeless, and when it is easy.
const RATES: [f64; 2] = [0.12, 0.98];

/// The logistic's slope against the logarithm of the value.
const SLOPE: f64 = 12.0;
const CANDIDATES: usize = 400;

/// The value within `range` at which `trial`, which gets easier as it grows, succeeds 70% of the time.
pub fn threshold<E>(
    range: [f64; 2],
    trials: usize,
    mut trial: impl FnMut(f64) -> Result<bool, E>,
) -> Result<f64, E> {
    let [least, most] = range.map(f64::ln);
    let candidate = |index: usize| least + (most - least) * index as f64 / (CANDIDATES - 1) as f64;
    let offset = ((CRITERION - RATES[0]) / (RATES[1] - CRITERION)).ln();
    let mut beliefs = vec![1.0 / CANDIDATES as f64; CANDIDATES];
    let mean = |beliefs: &[f64]| -> f64 {
        beliefs.iter().enumerate().map(|(index, belief)| belief * candidate(index)).sum()
    };
    for _ in 0..trials {
        let tried = mean(&beliefs);
        let right = trial(tried.exp())?;
        for (index, belief) in beliefs.iter_mut().enumerate() {
            let rate = RATES[0]
                + (RATES[1] - RATES[0])
                    / (1.0 + (SLOPE * (candidate(index) - tried) - offset).exp());
            *belief *= if right { rate } else { 1.0 - rate };
        }
        let total: f64 = beliefs.iter().sum();
        beliefs.iter_mut().for_each(|belief| *belief /= total);
    }
    Ok(mean(&beliefs).exp())
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_finds_a_known_threshold() {
        let mut rng = fastrand::Rng::with_seed(3);
        let rate = |value: f64| (0.7 + 2.0 * (value / 0.3).ln()).clamp(0.1, 1.0);
        let found =
            super::threshold::<()>([0.05, 0.8], 200, |value| Ok(rng.f64() < rate(value))).unwrap();
        assert!((found - 0.3).abs() < 0.015, "{found}");
    }
}
