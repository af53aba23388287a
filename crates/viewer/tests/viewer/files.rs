use std::path::{Path, PathBuf};
use std::sync::Arc;

use askance::Backend;
use askance_viewer::egui::{Color32, ColorImage, DroppedFile, Event, Key, Modifiers, RawInput};
use image::{Rgba, RgbaImage};

use crate::rig::{BACKENDS, Rig, differing, noise, stage_size};

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn flat(rig: &Rig, name: &str, colour: [u8; 4]) -> PathBuf {
    RgbaImage::from_pixel(300, 200, Rgba(colour)).save(rig.path(name)).unwrap();
    rig.path(name)
}

#[track_caller]
fn until_it_shows(rig: &mut Rig, colour: [u8; 4]) {
    rig.until("such colour", |rig| rig.stage()[(370, 310)].0 == colour);
}

#[test]
fn pictures_open_by_drop_paste_address_and_reload() {
    let mut rig = Rig::new(1.0, |_| ());
    let dropped = Dropped(flat(&rig, "dropped.png", [200, 0, 0, 255]));
    rig.window
        .frame_with(RawInput { dropped_files: vec![Arc::new(dropped)], ..Default::default() })
        .unwrap();
    until_it_shows(&mut rig, [200, 0, 0, 255]);

    let path = flat(&rig, "with space.png", [0, 200, 0, 255]);
    rig.send([Event::Paste(format!("\"{}\"\n", path.display()))]);
    until_it_shows(&mut rig, [0, 200, 0, 255]);

    rig.send([Event::PasteImage(
        ColorImage::filled([300, 200], Color32::from_rgb(0, 0, 200)).into(),
    )]);
    until_it_shows(&mut rig, [0, 0, 200, 255]);

    // Its letters are shortcuts too, and its green is hidden under transparency.
    let path = flat(&rig, "grabs.PNG", [0, 255, 0, 0]);
    rig.enter_address(&format!("file://{}", path.display()));
    until_it_shows(&mut rig, [255; 4]);

    // All in one frame, as when frames are slow.
    let press = |key| Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    let path = flat(&rig, "grabs.PNG", [9, 9, 9, 255]).display().to_string();
    rig.send([press(Key::F6), Event::Text(path), press(Key::Enter)]);
    until_it_shows(&mut rig, [9, 9, 9, 255]);

    flat(&rig, "grabs.PNG", [90, 90, 90, 255]);
    rig.key(Key::F5);
    until_it_shows(&mut rig, [90, 90, 90, 255]);
}

#[test]
fn a_bad_file_is_named_and_the_picture_stays() {
    let mut rig = Rig::new(1.0, |_| ());
    let before = rig.stage();
    std::fs::write(rig.path("cut.png"), b"\x89PNG\r\n\x1a\n").unwrap();
    for (name, cause) in
        [("cut.png", "cut.png: is cut short"), ("gone.png", "gone.png: cannot be read")]
    {
        rig.enter_address(&rig.path(name).display().to_string());
        rig.until_it_says(cause);
    }
    rig.key(Key::Escape);
    assert!(!rig.text().contains("cut.png"));
    assert_eq!(differing(&rig.stage(), &before), 0.0);
}

#[test]
fn a_saved_page_is_the_stage_and_replaces_nothing() {
    for backend in BACKENDS {
        let (width, height) = stage_size(2.0);
        let mut rig = Rig::new(2.0, |options| options.backend = backend);
        rig.window.show_page_frame(noise(width, height));
        rig.point(300.0, 200.0);
        let plain = rig.stage();
        rig.chord(Modifiers::ALT, Key::R);
        let ringed = rig.stage();
        // The second is saved while the news of the first is on the stage.
        for name in ["page-1.askance.png", "page-2.askance.png"] {
            rig.chord(Modifiers::COMMAND, Key::S);
            rig.until_it_says(name);
            rig.chord(Modifiers::ALT, Key::R);
        }
        let saved = |name| image::open(rig.path(name)).unwrap().into_rgba8();
        assert_eq!(differing(&saved("page-1.askance.png"), &ringed), 0.0);
        assert_eq!(differing(&saved("page-2.askance.png"), &plain), 0.0);
        let record = rig.record("page-2.askance.png");
        assert!(
            record.contains(r#""gazes":[[300.0,200.0]],"overlay":false"#)
                && record.contains(r#""ppd":90.0"#)
        );
        assert_eq!(record.contains(r#""backend":"gpu""#), backend == Backend::Gpu);
    }
}

#[test]
fn a_view_that_cannot_be_saved_says_why() {
    let mut rig = Rig::new(1.0, |options| {
        options.folder.push("file");
        std::fs::write(&options.folder, "").unwrap();
    });
    rig.chord(Modifiers::COMMAND, Key::S);
    rig.until_it_says("example-1.askance.png: cannot be written");
}
