//! The order of the stages in the modes that use bands.

use askance_model::plan::{BandsPlan, MOVED_MARGIN};

use crate::blur::reduce_all;
use crate::collapse::Collapse;
use crate::crowding::Crowding;
use crate::graph::Graph;
use crate::kept::{RGB, Source};
use crate::layers::Layers;
use crate::stage::Area;
use crate::surround::Surround;
use crate::synthesis::Synthesis;
use crate::window::Window;
use crate::{displacement, freedom, gain};

pub fn build(graph: &mut Graph, plan: &BandsPlan) {
    let (light, size, top) = (graph.light.clone(), graph.size, plan.levels.len());
    let mut bases = reduce_all(graph, plan, vec![light], |level| Area::Whole(size.at_level(level)));
    for level in 1..=top {
        graph.keep("blur", level, RGB, Source::Texture(bases[level].clone()));
    }
    let surround = Surround::prepare(graph, plan, &bases);
    let freedom = plan.features.map(|features| freedom::build(graph, features));
    let synthesis =
        plan.synthesis.as_ref().map(|it| Synthesis::prepare(graph, it, plan.loss_map.as_deref()));
    let crowding = plan.crowding.map(|crowding| Crowding::prepare(graph, plan, crowding));

    // Unless the picture is moved for each gaze, its layers and their contrasts can be made ahead of the gaze.
    // With synthesis, preparing is already slow, so contrasts are left until the gaze is known. So are level 0's
    // layers, which have weight only in a small window.
    let is_moved = plan.crowding.is_some() || plan.displacement.is_some();
    let is_ahead = |level| !is_moved && (level > 0 || synthesis.is_none());
    let mut ahead: Vec<_> = (0..top)
        .map(|level| is_ahead(level).then(|| Layers::everywhere(graph, plan, &bases, level)))
        .collect();
    let contrasts: Vec<_> = (ahead.iter())
        .map(|layers| {
            Some(gain::measure_ahead(graph, layers.as_ref().filter(|_| synthesis.is_none())?))
        })
        .collect();

    graph.begin_render();
    let mut finest = Window::whole(graph, 0, bases[0].clone());
    if is_moved {
        let moved =
            [Window::near(graph, plan, 0, plan.fine_reach, MOVED_MARGIN), Window::needed(graph, 1)];
        let mut shown: Vec<_> = moved.iter().map(|it| it.view.clone()).collect();
        if let Some(crowding) = &crowding {
            shown.push(crowding.choose(graph, plan, &bases, &moved));
        } else if let (Some(displacement), Some(freedom)) = (&plan.displacement, &freedom) {
            displacement::build(graph, displacement, freedom, &bases[..=plan.band_top], &moved);
        }
        bases = reduce_all(graph, plan, shown, Area::Needed);
        [finest, _] = moved;
    }
    let mut collapse = Collapse::from_top(&bases[top], &surround);
    for level in (0..top).rev() {
        let base = if level == 0 {
            finest.clone()
        } else {
            Window::whole(graph, level, bases[level].clone())
        };
        let layers = ahead[level]
            .take()
            .unwrap_or_else(|| Layers::near_gaze(graph, plan, base, &bases[level + 1]));
        collapse.add(graph, &layers, contrasts[level].as_ref(), synthesis.as_ref());
    }
}
