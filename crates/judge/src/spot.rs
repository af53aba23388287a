//! The spot that someone with central loss looks with.

use askance_cpu::Letter;
use askance_model::geometry::Eye;
use askance_model::observer::field::LOOKED_AT;
use askance_model::plan::FieldsPlan;

use crate::readable::legibility;

/// A later spot is taken only if it makes this many more letters legible.
const BETTER_BY: f64 = 0.25;

/// The `eye` with whichever of `spots` makes the most of what it looks at legible.
pub fn best<'a>(
    plan: &FieldsPlan,
    spots: &[[f64; 2]],
    eye: Eye,
    near: impl Iterator<Item = &'a Letter>,
) -> Eye {
    let with = |spot| Eye { spot, ..eye };
    if let [only] = *spots {
        return with(only);
    }
    let looked_at: Vec<_> =
        near.filter(|letter| eye.eccentricity(letter.rect().centre()) <= LOOKED_AT).collect();
    let better = |best: (f64, [f64; 2]), &spot| {
        let legible: f64 =
            looked_at.iter().map(|letter| legibility(letter, plan, &with(spot))).sum();
        if legible > best.0 + BETTER_BY { (legible, spot) } else { best }
    };
    with(spots.iter().fold((f64::NEG_INFINITY, spots[0]), better).1)
}
