//! What is read, what is written, and what happens when either fails.

use crate::Folder;

#[test]
fn the_default_output_is_named_after_the_input_and_says_what_was_assumed() {
    let folder = Folder::new();
    let ran = folder.run("render page.png");
    assert_eq!(ran.out, "page.askance.png\n");
    assert!(
        ran.err.lines().count() == 1
            && ran.err.contains("45 ppd (scale 1 assumed")
            && ran.err.contains("CPU")
    );
    assert_eq!(folder.open("page.askance.png").dimensions(), (225, 127));
    assert_eq!(
        folder.run("render .").out,
        "page.askance.png\n",
        "an earlier output was taken as input"
    );
}

#[test]
fn a_png_records_the_version_and_settings_that_remake_it() {
    let folder = Folder::new();
    let written = folder.rendered("--gaze 10%,20 --ppd 12 --mode mip --fovea 1");
    let record = folder.record("out.png");
    assert_eq!(
        (record["format"].as_u64(), record["version"].as_str()),
        (Some(1), Some(env!("CARGO_PKG_VERSION")))
    );
    assert_eq!(record["model"], askance::MODEL_VERSION);

    let settings = serde_json::from_value(record["settings"].clone()).unwrap();
    let input = folder.open("page.png");
    let picture = askance::Picture::new(&input, 225, 127, askance::Layout::Rgba).unwrap();
    let mut prepared = askance::Renderer::new(askance::Backend::Cpu)
        .unwrap()
        .prepare(&picture, &settings)
        .unwrap();
    assert!(
        prepared.render(serde_json::from_value(record["gazes"][0].clone()).unwrap()).unwrap()
            == *written
    );
}

#[test]
fn sixteen_bits_stay_sixteen_bits() {
    let folder = Folder::new();
    image::DynamicImage::from(folder.open("page.png"))
        .into_rgb16()
        .save(folder.path("deep.png"))
        .unwrap();
    for output in ["out.png", "out.tiff"] {
        folder.run(&format!("render deep.png --overlay -o {output}"));
        assert_eq!(image::open(folder.path(output)).unwrap().color(), image::ColorType::Rgb16);
    }
}

#[test]
fn one_bad_file_is_reported_and_the_rest_are_done() {
    let folder = Folder::new();
    for (shade, name) in [(0, "in/a.png"), (100, "in/A.bmp"), (200, "in/a-2.webp")] {
        folder.picture(name, shade);
    }
    std::fs::write(folder.path("in/bad.jpg"), b"\xff\xd8\xff").unwrap();
    std::fs::write(folder.path("in/notes.txt"), b"not a picture").unwrap();
    let ran = folder.fails("render in missing.png -o out", "2 of 5 inputs");
    assert!(
        ran.err.contains("bad.jpg: is cut short")
            && ran.err.contains("missing.png: cannot be read")
    );
    assert_eq!(folder.listing("out"), ["A.png", "a-2.png", "a-3.png"]);
    assert_eq!(
        ["A", "a-2", "a-3"].map(|stem| folder.open(&format!("out/{stem}.png"))[(112, 63)][2]),
        [100, 200, 0]
    );
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    let before = std::fs::read(folder.path("page.png")).unwrap();
    for arguments in [
        "render page.png -o ./page.png",
        "render . -o .",
        "render page.png -o new/../page.png",
        "inspect bands page.png -o page.png",
    ] {
        folder.fails(arguments, "is an input");
    }
    assert_eq!(std::fs::read(folder.path("page.png")).unwrap(), before);
}

#[test]
fn unusable_outputs_are_refused() {
    let folder = Folder::new();
    folder.fails("render page.png -o out.xyz", "end it with .png");
    folder.fails("render page.png page.png -o out.png", "need a folder");
    folder.fails("render page.png -o page.png/out.png", "cannot be written");
    assert_eq!(folder.listing("."), ["page.png"]);
}

/// A limit on file size fails a write part-way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_output_and_no_partial_file() {
    let folder = Folder::new();
    std::fs::write(folder.path("out.png"), "old").unwrap();
    let script = "ulimit -f 1; exec \"$0\" render page.png -o out.png";
    let ran = folder.finish(std::process::Command::new("sh").args([
        "-c",
        script,
        env!("CARGO_BIN_EXE_askance"),
    ]));
    assert!(
        !ran.succeeded
            && ran.err.contains("out.png: cannot be written")
            && ran.err.contains("ulimit -f")
    );
    assert_eq!(folder.listing("."), ["out.png", "page.png"]);
    assert_eq!(std::fs::read(folder.path("out.png")).unwrap(), b"old");
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_gpu_fails_only_when_it_was_asked_for() {
    let folder = Folder::new();
    let without_drivers = |arguments| {
        folder.finish(
            Folder::command(arguments)
                .envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, "none.json"))),
        )
    };
    let ran = without_drivers("render page.png --backend gpu");
    assert!(!ran.succeeded && ran.err.contains("no GPU was found"));
    assert_eq!(folder.listing("."), ["page.png"]);
    assert!(without_drivers("render page.png").succeeded);
    let with_drivers = folder.finish(Folder::command("doctor").env_remove("XDG_RUNTIME_DIR"));
    assert_eq!(with_drivers.err, "");
    assert!(without_drivers("doctor").out.contains("no GPU was found"));
}

#[cfg(unix)]
#[test]
fn the_drafts_of_a_killed_run_go_and_those_of_a_live_one_stay() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path(".askance-draft-video")).unwrap();
    for name in [
        ".askance-draft-video/draft",
        ".askance-draft-stale",
        ".askance-draft-live",
        ".askance-config",
    ] {
        std::fs::write(folder.path(name), "part").unwrap();
    }
    let live = std::fs::File::open(folder.path(".askance-draft-live")).unwrap();
    live.lock().unwrap();
    folder.rendered("--mode mip");
    assert_eq!(
        folder.listing(""),
        [".askance-config", ".askance-draft-live", "out.png", "page.png"]
    );
}

#[cfg(unix)]
#[test]
fn odd_names_are_escaped_and_the_true_cause_is_named() {
    let folder = Folder::new();
    folder.picture("odd/a\x1b[2J\nb.png", 0);
    std::fs::write(folder.path("odd/c\x1b[2J\nd.png"), "no picture").unwrap();
    let ran = folder.fails("render odd -o out --mode mip", r"odd/c\u{1b}[2J\nd.png: ");
    assert_eq!(ran.out, "out/a\\u{1b}[2J\\nb.png\n");
    let long = "a".repeat(300) + ".png";
    folder.fails(&format!("render page.png -o {long}"), "its name is too long");
    folder.fails(&format!("render {long} -o out.png"), "its name is too long");
    folder.fails("render page.png -o page.png/out.png", "is a file, not a folder");
}

#[cfg(target_os = "linux")]
#[test]
fn a_picture_that_does_not_fit_in_memory_fails_alone() {
    let folder = Folder::new();
    // Only its header is read.
    let mut header =
        png::Encoder::new(std::fs::File::create(folder.path("huge.png")).unwrap(), 11_300, 11_300)
            .write_header()
            .unwrap();
    header.write_chunk(png::chunk::IDAT, &[0; 9]).unwrap();
    drop(header);
    let script = "ulimit -v 900000; exec \"$0\" render huge.png page.png -o out --backend cpu";
    let mut command = std::process::Command::new("sh");
    let ran = folder.finish(
        command.args(["-c", script, env!("CARGO_BIN_EXE_askance")]).env("RAYON_NUM_THREADS", "2"),
    );
    assert!(
        ran.err.contains("huge.png: needs 1021 MB more memory") && ran.err.contains("1 of 2"),
        "{}",
        ran.err
    );
    assert_eq!(folder.listing("out"), ["page.png"]);
}
