//! The CPU back end: executes a [`Plan`] in cache-sized tiles, on all cores, with the widest SIMD
//! that the processor has. Most stages' files have a shader of the same name in `askance-gpu`.

mod bands;
mod base;
mod blur;
mod busy;
mod chain;
mod change;
mod choose;
mod chosen;
mod collapse;
mod crowding;
mod displace;
mod displacement;
mod divisor;
mod drawn;
mod eye;
mod fade;
mod features;
mod fields;
mod filling;
mod fine;
mod finest;
mod finish;
mod freedom;
mod gain;
mod handing;
mod hold;
mod jumble;
mod lanes;
mod laps;
mod layers;
mod letter;
mod loss;
mod marks;
mod matching;
mod mip;
mod moved;
mod noise;
mod patch;
mod planes;
mod prefetch;
mod recolour;
mod reduce;
mod rows;
mod sectors;
mod spectrum;
mod srgb;
mod stack;
mod statistics;
mod surround;
mod synthesis;
mod tiles;
mod twin;
mod visibility;
mod warp;
mod zone;

use askance_model::frame::{Frame, Snapshot};
use askance_model::geometry::Eye;
use askance_model::plan::{Method, Plan};
use askance_model::units::{Rect, Size};
use fearless_simd::Level;

pub use crate::change::{Change, move_rows};
pub use crate::fields::{Fields, Survey};
pub use crate::filling::Filling;
use crate::finish::View;
use crate::laps::Laps;
pub use crate::letter::Letter;
pub use crate::marks::Candidate;
pub use crate::recolour::recolour;
pub use crate::spectrum::Spectrum;
pub use crate::zone::Standing;

/// Whether any pixel of a part of the picture is wanted.
pub type Wanted<'a> = &'a (dyn Fn(Rect) -> bool + Sync);

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    level: Level,
    pub simd_name: &'static str,
}

impl Cpu {
    /// The widest instruction set.
    pub fn detect() -> Self {
        Self::all()[0]
    }

    /// Every instruction set that this processor has, widest first.
    pub fn all() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("AVX-512", best.as_avx512().map(fearless_simd::Simd::level)),
            ("AVX2", best.as_avx2().map(fearless_simd::Simd::level)),
            ("SSE4.2", best.as_sse4_2().map(fearless_simd::Simd::level)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(target_arch = "aarch64")]
        let levels = [("NEON", Some(best.as_neon().map_or(best, fearless_simd::Simd::level)))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let levels =
            [(if cfg!(target_feature = "simd128") { "wasm SIMD" } else { "baseline" }, Some(best))];
        let known = |(simd_name, level): (_, Option<_>)| Some(Self { level: level?, simd_name });
        levels.into_iter().filter_map(known).collect()
    }

    pub fn threads() -> usize {
        rayon::current_num_threads()
    }
}

/// A plan with all the memory that it needs for pictures of one size.
pub struct Engine {
    level: Level,
    plan: Plan,
    method: Box<dyn Pipeline>,
    seed: u32,
    /// The part of the picture that has changed since the last rendering.
    unrendered: Rect,
    laps: Laps,
}

/// One of the [`Method`]s.
trait Pipeline: Send {
    /// Gives the part of the picture that has changed, with whatever else will be shown otherwise for it.
    fn prepare(
        &mut self,
        level: Level,
        picture: Frame,
        change: Change,
        seed: u32,
        laps: &Laps,
    ) -> Rect;
    /// The part of the view's output that a `changed` part of the picture visibly alters.
    fn spread(&mut self, view: &View, _changed: Rect) -> Rect {
        Rect::of(view.picture.size)
    }
    fn render(&mut self, view: &View, output: &mut [u8]);
    fn snapshots(&self) -> Vec<Snapshot>;
}

impl Engine {
    pub fn new(cpu: Cpu, plan: Plan, size: Size) -> Self {
        let method: Box<dyn Pipeline> = match plan.method.clone() {
            Method::Mip(plan) => Box::new(mip::Mip::new(plan, size)),
            Method::Sectors(plan) => Box::new(sectors::Sectors::new(plan)),
            Method::Bands(plan) => Box::new(bands::Bands::new(*plan, size)),
        };
        Self {
            level: cpu.level,
            plan,
            method,
            seed: 0,
            unrendered: Rect::default(),
            laps: Laps::unheard(),
        }
    }

    /// Does the work that does not depend on the gaze.
    pub fn prepare(&mut self, picture: Frame, seed: u64) {
        self.seed = askance_model::noise::short_seed(seed);
        self.prepare_changed(picture, Change::whole(picture.size));
    }

    /// The same, for a picture that is the last one but for a `change`.
    pub fn prepare_changed(&mut self, picture: Frame, change: Change) {
        let change = change.worth_doing(picture.size);
        // Entering the pool once spares each stage a hand-over from this thread.
        let shown = rayon::scope(|_| {
            self.method.prepare(self.level, picture, change, self.seed, &self.laps)
        });
        self.unrendered = self.unrendered.joined(shown);
    }

    /// The part of the output that differs visibly from the last rendering, which must have been of the whole picture
    /// or of such a part, and for the same eye. It must be rendered next.
    pub fn outdated(&mut self, picture: Frame, eye: Eye) -> Rect {
        if self.unrendered == Rect::default() {
            return Rect::default();
        }
        let view = View::new(
            self.level,
            &self.plan,
            picture,
            eye,
            self.seed,
            Rect::of(picture.size),
            &self.laps,
        );
        rayon::scope(|_| self.method.spread(&view, self.unrendered))
    }

    /// `picture` must be the one last prepared, and `output` as long as the bytes of its `region`.
    pub fn render(&mut self, picture: Frame, eye: Eye, region: Rect, output: &mut [u8]) {
        self.render_wanted(picture, eye, (region, &|_| true), output);
    }

    /// The same, but the output may hold anything where none of it is `wanted`.
    pub fn render_wanted(
        &mut self,
        picture: Frame,
        eye: Eye,
        (region, wanted): (Rect, Wanted),
        output: &mut [u8],
    ) {
        let (area, pixel) =
            (self.plan.area_for(region, picture.size), picture.depth.bytes_per_pixel());
        if area == region {
            return self.render_area(picture, eye, [area, region], wanted, output);
        }
        let mut all = vec![0; area.size().area() * pixel];
        self.render_area(picture, eye, [area, region], wanted, &mut all);
        let part = region.relative_to([area.left, area.top]);
        let rows = all.chunks(area.size().width * pixel).skip(part.top);
        for (row, rendered) in output.chunks_mut(part.size().width * pixel).zip(rows) {
            row.copy_from_slice(&rendered[part.left * pixel..part.right * pixel]);
        }
    }

    fn render_area(
        &mut self,
        picture: Frame,
        eye: Eye,
        [area, region]: [Rect; 2],
        wanted: Wanted,
        output: &mut [u8],
    ) {
        self.unrendered = Rect::default();
        let view = View::new(self.level, &self.plan, picture, eye, self.seed, area, &self.laps);
        rayon::scope(|_| self.method.render(&View { region, wanted, ..view }, output));
        self.laps.end("finish");
    }

    /// From now on, calls `listener` with each stage's name as it ends.
    pub fn on_stage_end(&mut self, listener: impl Fn(&'static str) + Send + Sync + 'static) {
        self.laps = Laps(Box::new(listener));
    }

    /// What each stage left of the last picture and gaze, in the order of running.
    pub fn snapshots(&self) -> Vec<Snapshot> {
        self.method.snapshots()
    }
}
