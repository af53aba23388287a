//! Where crowding acts: where clutter has like clutter within its zone.

use std::f32::consts::{LN_2, TAU};

use askance_model::crowding::*;
use askance_model::plan::CrowdingPlan;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::eye::Places;
use crate::finish::View;
use crate::lanes::{
    Floats, LANES, atan2, gather, load, log2, mix, smoothstep, splat, store, whole,
};
use crate::stack::Stack;

/// A ring's cells, with those across its seam repeated on both sides.
type Ring = [f32; GATE_SPOKES + 2 * WRAP];
const WRAP: usize = GATE_SPOKES / 3;

pub struct Gate {
    /// The cosine and sine of each spoke.
    directions: [[f32; GATE_SPOKES]; 2],
    clutter: Vec<Ring>,
    /// Clutter times that of the neighbours before it on the ring, after it, and along the radius, and
    /// times itself; all pooled along the ring. Pooled together, the parts of one letter would add up
    /// to a neighbour.
    products: Vec<[[f32; GATE_SPOKES]; 4]>,
    open: Vec<Ring>,
    /// Each cell of `open` with the three that it is interpolated with.
    corners: Vec<[f32; 4]>,
}

fn wrap(ring: &mut Ring) {
    ring.copy_within(GATE_SPOKES..GATE_SPOKES + WRAP, 0);
    ring.copy_within(WRAP..2 * WRAP, GATE_SPOKES + WRAP);
}

fn ring_at(ring: usize, shift: isize) -> usize {
    ring.saturating_add_signed(shift).min(GATE_RINGS - 1)
}

impl Gate {
    pub fn new() -> Self {
        let angle = |spoke: usize| spoke as f32 * GATE_STEP - TAU / 2.0;
        Self {
            directions: [f32::cos, f32::sin]
                .map(|part| std::array::from_fn(|spoke| part(angle(spoke)))),
            clutter: vec![[0.0; _]; GATE_RINGS],
            products: vec![[[0.0; _]; 4]; GATE_RINGS],
            open: vec![[0.0; _]; GATE_RINGS],
            corners: vec![[0.0; 4]; GATE_RINGS * GATE_SPOKES],
        }
    }

    /// From 0, shut, to 1.
    #[inline(always)]
    pub fn at<S: Simd>(&self, view: &View, place: Places<S>) -> Floats<S> {
        let (x, y) = (place[0] - view.sight.gaze[0], place[1] - view.sight.gaze[1]);
        let zone =
            x.mul_add(x, y * y).sqrt().mul_add(1.0 / ZONE_OFFSET.at(view.eye.ppd).0 as f32, 1.0);
        let ring = (log2(zone) * (LN_2 / GATE_STEP)).max(0.0).min((GATE_RINGS - 1) as f32);
        let spoke = ((atan2(y, x) + TAU / 2.0) / GATE_STEP).max(0.0).min(GATE_SPOKES as f32 - 1e-3);
        let corners = gather(&self.corners, whole(ring) * GATE_SPOKES as u32 + whole(spoke));
        let round = spoke - spoke.floor();
        mix(
            mix(corners[0], corners[1], round),
            mix(corners[2], corners[3], round),
            ring - ring.floor(),
        )
    }
}

#[simd]
pub fn fill<S: Simd>(simd: S, gate: &mut Gate, plan: &CrowdingPlan, view: &View, freedom: &Stack) {
    let (size, zero, taps) = (view.picture.size, splat(simd, 0.0), &plan.pooling.taps);
    let spokes = || (0..GATE_SPOKES).step_by(LANES);
    for (ring, &[radius, level, ..]) in gate.clutter.iter_mut().zip(&plan.rings) {
        for spoke in spokes() {
            let x = load(simd, &gate.directions[0], spoke).mul_add(radius, view.sight.gaze[0]);
            let y = load(simd, &gate.directions[1], spoke).mul_add(radius, view.sight.gaze[1]);
            // Fades over one cell outside the picture, so that no cell switches as the gaze moves.
            let outside = (-x).max(x - size.width as f32).max((-y).max(y - size.height as f32));
            let inside = outside.mul_add(-(-level).exp2(), 1.0).max(0.0).min(1.0);
            let seen = inside.simd_gt(0.0).any_true();
            store(
                ring,
                WRAP + spoke,
                if seen { freedom.trilinear(splat(simd, level), [x, y])[0] * inside } else { zero },
            );
        }
        wrap(ring);
    }
    for (index, pooled) in gate.products.iter_mut().enumerate() {
        let (ring, half_width) = (&gate.clutter[index], plan.rings[index][2]);
        let mut products: [Ring; 4] = [[0.0; _]; 4];
        let groups = [
            (&SIDE_NEIGHBOURS[..], -half_width),
            (&SIDE_NEIGHBOURS, half_width),
            (&RADIAL_NEIGHBOURS, half_width),
            (&[[0.0, 0.0, 1.0]], 0.0),
        ];
        for (product, (neighbours, half_width)) in products.iter_mut().zip(groups) {
            for &[rings, aside, strength] in neighbours {
                let (other, first) = (
                    &gate.clutter[ring_at(index, rings as isize)],
                    WRAP as f32 + aside * half_width,
                );
                for spoke in spokes() {
                    let cell = first as usize + spoke;
                    let neighbour = mix(
                        load(simd, other, cell),
                        load(simd, other, cell + 1),
                        splat(simd, first.fract()),
                    );
                    let found = neighbour * strength * load(simd, ring, WRAP + spoke);
                    let most = found.max(load(simd, product, WRAP + spoke));
                    store(product, WRAP + spoke, most);
                }
            }
        }
        for (product, pooled) in products.iter_mut().zip(pooled) {
            wrap(product);
            for spoke in spokes() {
                let mut sum = zero;
                for (tap, &weight) in taps.iter().enumerate() {
                    sum = load(simd, product, WRAP + spoke + tap - plan.pooling.lead())
                        .mul_add(weight, sum);
                }
                store(pooled, spoke, sum);
            }
        }
    }
    for (index, ring) in gate.open.iter_mut().enumerate() {
        for spoke in spokes() {
            let mut sums = [zero, zero, zero, zero + FAINTEST_CLUTTER * FAINTEST_CLUTTER];
            for (tap, &weight) in taps.iter().enumerate() {
                let products =
                    &gate.products[ring_at(index, tap as isize - plan.pooling.lead() as isize)];
                for (sum, product) in sums.iter_mut().zip(products) {
                    *sum = load(simd, product, spoke).mul_add(weight, *sum);
                }
            }
            store(
                ring,
                WRAP + spoke,
                smoothstep(
                    GATE_RATIO[0],
                    GATE_RATIO[1],
                    sums[0].max(sums[1]).max(sums[2]) / sums[3],
                ),
            );
        }
        wrap(ring);
    }
    for (index, corners) in gate.corners.chunks_mut(GATE_SPOKES).enumerate() {
        let (inner, outer) = (&gate.open[index][WRAP..], &gate.open[ring_at(index, 1)][WRAP..]);
        for (spoke, corners) in corners.iter_mut().enumerate() {
            *corners = [inner[spoke], inner[spoke + 1], outer[spoke], outer[spoke + 1]];
        }
    }
}
