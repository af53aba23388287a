//! An off-screen viewer, with a folder of its own.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use askance::{Backend, Layout, Picture, Renderer, Settings, Viewing};
use askance_viewer::egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, accesskit, vec2};
use askance_viewer::{Offscreen, Options};
use image::{Rgba, RgbaImage};

pub const BACKENDS: [Backend; 2] = [Backend::Cpu, Backend::Gpu];

/// Ends a test that would otherwise hang.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub const NOT_THE_FIRST_RUN: &str = r#"{"format": 1, "calibration": null}"#;

/// In points.
const WINDOW: [u32; 2] = [1024, 704];

pub struct Rig {
    pub window: Offscreen,
    pub folder: tempfile::TempDir,
    pub options: Options,
    pub density: f32,
}

/// Blocks of two pixels, each of a colour of its own.
pub fn noise(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let mixed = (x / 2 + 4099 * (y / 2)).wrapping_mul(0x9e37_79b1);
        let [red, green, blue, _] = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b).to_be_bytes();
        Rgba([red, green, blue, 255])
    })
}

pub fn at_ppd(ppd: f64) -> Settings {
    let mut settings = Settings::default();
    settings.viewing = Viewing::Ppd(ppd);
    settings
}

pub fn rendered(backend: Backend, image: &RgbaImage, settings: &Settings, gaze: Vec2) -> RgbaImage {
    let (width, height) = image.dimensions();
    let picture = Picture::new(image, width as usize, height as usize, Layout::Rgba).unwrap();
    let mut prepared = Renderer::new(backend).unwrap().prepare(&picture, settings).unwrap();
    RgbaImage::from_raw(width, height, prepared.render([gaze.x.into(), gaze.y.into()]).unwrap())
        .unwrap()
}

pub fn crop(image: &RgbaImage, corner: [u32; 2], size: [u32; 2]) -> RgbaImage {
    // By rows, since unoptimised code takes a tenth of a second to copy a stage by pixels.
    let ([left, top], [width, height]) = (corner.map(|it| it as usize), size.map(|it| it as usize));
    let rows = image.chunks(4 * image.width() as usize).skip(top).take(height);
    let rows: Vec<_> = rows.map(|row| &row[4 * left..4 * (left + width)]).collect();
    RgbaImage::from_raw(size[0], size[1], rows.concat()).unwrap()
}

/// The share of pixels that differ by more than one step.
pub fn differing(one: &RgbaImage, other: &RgbaImage) -> f64 {
    assert_eq!(one.dimensions(), other.dimensions());
    let differ = |(a, b): &(&[u8; 4], &[u8; 4])| {
        a[0].abs_diff(b[0]) > 1 || a[1].abs_diff(b[1]) > 1 || a[2].abs_diff(b[2]) > 1
    };
    let pairs = one.as_chunks().0.iter().zip(other.as_chunks().0);
    if one.as_raw() == other.as_raw() {
        0.0
    } else {
        pairs.filter(differ).count() as f64 / one.pixels().len() as f64
    }
}

/// A part of the example page.
pub fn page(corner: [u32; 2], size: [u32; 2]) -> RgbaImage {
    const FILE: &[u8] = include_bytes!("../../../../examples/page.png");
    static PAGE: LazyLock<RgbaImage> =
        LazyLock::new(|| image::load_from_memory(FILE).unwrap().into_rgba8());
    crop(&PAGE, corner, size)
}

/// In pixels, with the controls shown.
pub fn stage_size(density: f32) -> (u32, u32) {
    Rig::new(density, |options| {
        RgbaImage::new(1, 1).save(options.input.insert(options.folder.join("dot.png"))).unwrap()
    })
    .stage()
    .dimensions()
}

/// A file that needs no resizing, which for the built-in example takes most of a short test's time.
fn usual_input() -> PathBuf {
    static PATH: LazyLock<PathBuf> = LazyLock::new(|| {
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("example.png");
        page([0, 0], [744, 560]).save(&path).unwrap();
        path
    });
    PATH.clone()
}

impl Rig {
    /// `set_up` may write files to `options.folder`.
    pub fn new(density: f32, set_up: impl FnOnce(&mut Options)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut options = Options {
            input: Some(usual_input()),
            backend: Backend::Cpu,
            folder: folder.path().into(),
            settings_file: Some(folder.path().join("settings.json")),
            ..Options::default()
        };
        std::fs::write(folder.path().join("settings.json"), NOT_THE_FIRST_RUN).unwrap();
        set_up(&mut options);
        let window = Self::open(&options, density);
        let mut rig = Self { window, folder, options, density };
        rig.settle();
        rig
    }

    fn open(options: &Options, density: f32) -> Offscreen {
        let size = WINDOW.map(|side| (side as f32 * density) as u32);
        let mut window = Offscreen::new(options.clone(), size, density).unwrap();
        window.enable_accessibility();
        window.frame(Vec::new()).unwrap();
        window
    }

    /// Tall pictures are at true size in it, and fill the stage.
    pub fn showing(image: &RgbaImage, backend: Backend, density: f32) -> Self {
        let mut rig = Self::new(density, |options| {
            image.save(options.input.insert(options.folder.join("picture.png"))).unwrap();
            (options.backend, options.geometry.scale) = (backend, Some(density.into()));
        });
        rig.chord(Modifiers::COMMAND, Key::Num0);
        rig.key(Key::Home);
        rig
    }

    pub fn restart(&mut self) {
        self.window = Self::open(&self.options, self.density);
        self.settle();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The start of a saved PNG, which holds its record.
    pub fn record(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap()[..2000]).into_owned()
    }

    /// Runs the frames that the viewer asks for at once.
    pub fn settle(&mut self) {
        let start = Instant::now();
        while self.window.wait_for_wake(Duration::from_millis(20)) {
            assert!(start.elapsed() < PATIENCE, "the viewer never comes to rest");
            self.window.frame(Vec::new()).unwrap();
        }
    }

    pub fn send(&mut self, events: impl Into<Vec<Event>>) {
        self.window.frame(events.into()).unwrap();
        self.settle();
    }

    /// Runs frames only when the viewer asks for them, as a window does.
    #[track_caller]
    pub fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            let left = PATIENCE.saturating_sub(start.elapsed());
            assert!(self.window.wait_for_wake(left), "no {what}; the window says {}", self.text());
            self.window.frame(Vec::new()).unwrap();
        }
        self.settle();
    }

    #[track_caller]
    pub fn until_it_says(&mut self, words: &str) {
        self.until(words, |rig| rig.text().contains(words));
    }

    pub fn hold(&mut self, modifiers: Modifiers, key: Key, pressed: bool) {
        let held = Event::ModifiersChanged(if pressed { modifiers } else { Modifiers::NONE });
        self.send([
            held,
            Event::Key { key, physical_key: None, pressed, repeat: false, modifiers },
        ]);
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.hold(modifiers, key, true);
        self.hold(modifiers, key, false);
    }

    pub fn key(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    pub fn enter_address(&mut self, text: &str) {
        self.key(Key::F6);
        self.send([Event::Text(text.into())]);
        self.key(Key::Enter);
    }

    /// From the stage's pixels to the window's points.
    fn place(&self, pixel: Vec2) -> Pos2 {
        self.window.stage().min + pixel / self.density
    }

    pub fn point(&mut self, x: f32, y: f32) {
        self.send([Event::PointerMoved(self.place(vec2(x, y)))]);
    }

    pub fn click(&mut self, x: f32, y: f32, modifiers: Modifiers) {
        self.point(x, y);
        let (pos, button) = (self.place(vec2(x, y)), PointerButton::Primary);
        let [down, up] =
            [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        self.send([Event::ModifiersChanged(modifiers), down, up]);
        self.send([Event::ModifiersChanged(Modifiers::NONE)]);
    }

    pub fn drag(&mut self, from: [f32; 2], to: [f32; 2]) {
        for ([x, y], pressed) in [(from, true), (to, false)] {
            self.point(x, y);
            let (pos, button) = (self.place(vec2(x, y)), PointerButton::Primary);
            self.send([Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }]);
        }
    }

    pub fn stage(&self) -> RgbaImage {
        let stage = self.window.stage() * self.density;
        let pixels = |vector: Vec2| [vector.x, vector.y].map(|value| value.round() as u32);
        crop(&self.window.pixels().unwrap(), pixels(stage.min.to_vec2()), pixels(stage.size()))
    }

    /// The stage with the key for the original held, which also draws a tag at its top.
    pub fn original(&mut self) -> RgbaImage {
        self.hold(Modifiers::ALT, Key::O, true);
        let original = self.stage();
        self.hold(Modifiers::ALT, Key::O, false);
        original
    }

    fn nodes(&self) -> &accesskit::TreeUpdate {
        self.window.output.accesskit_update.as_ref().unwrap()
    }

    /// All that a screen reader is told.
    pub fn text(&self) -> String {
        let nodes = self.nodes().nodes.iter();
        let words = nodes.flat_map(|(_, node)| [node.label(), node.value()]).flatten();
        words.collect::<Vec<_>>().join(" | ")
    }

    /// Clicks the control that has this label.
    #[track_caller]
    pub fn press(&mut self, label: &str) {
        let mut nodes = self.nodes().nodes.iter().map(|node| &node.1);
        let bounds = nodes
            .find(|node| node.label() == Some(label))
            .and_then(|node| node.bounds())
            .expect(label);
        let middle =
            vec2(bounds.x0.midpoint(bounds.x1) as f32, bounds.y0.midpoint(bounds.y1) as f32);
        let from_stage = (middle - self.window.stage().min.to_vec2()) * self.density;
        self.click(from_stage.x, from_stage.y, Modifiers::NONE);
    }

    /// Presses Tab until the focus is on the control that has this label, or is labelled by it.
    #[track_caller]
    pub fn tab_to(&mut self, label: &str) {
        for _ in 0..60 {
            self.key(Key::Tab);
            let tree = self.nodes();
            let node = |id| tree.nodes.iter().find(|node| node.0 == id).map(|node| &node.1);
            let Some(focused) = node(tree.focus) else { continue };
            let mut names = focused.labelled_by().iter().filter_map(|&id| node(id)?.value());
            if focused.label() == Some(label) || names.any(|name| name == label) {
                return;
            }
        }
        panic!("Tab never reaches {label}");
    }
}
