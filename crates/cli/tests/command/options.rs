//! Each option does what it says, however it is typed.

use crate::Folder;

#[test]
fn every_option_changes_the_output() {
    let folder = Folder::new();
    for (common, options) in [
        (
            "",
            &[
                "--gaze -233,1190",
                "--mode mip",
                "--ppd 20",
                "--scale 2",
                "--device phone",
                "--fovea 2",
                "--background black",
                "--overlay",
            ][..],
        ),
        ("", &["--screen 27in --resolution 1280x720 --distance 30cm"]),
        ("--mode mip --ppd 20", &["--curve simple", "--curve display"]),
        ("--mode displace", &["--seed 1", "--cmf-a 0.5"]),
        ("--mode sectors", &["--grid rect", "--grid polar"]),
    ] {
        let plain = folder.rendered(common);
        for option in options {
            assert_ne!(folder.rendered(&format!("{common} {option}")), plain, "{option}");
        }
    }
}

#[test]
fn spellings_of_one_value_give_one_result() {
    let folder = Folder::new();
    for (first, second) in [
        ("", "--gaze 112.5,63.5"),
        ("--gaze 20%,100%", "--gaze 45,0;127"),
        ("--ppd 22.5 --mode mip", "--ppd 22,5 --mode MIP"),
        ("--scale 2x", "--ppd 90"),
        ("--device Laptop", "--scale 2"),
        ("--device phone --ppd 20", "--ppd 20"),
        ("--background #000", "--background Black"),
        (
            "--screen 20in --resolution 800x600 --distance 0.5m",
            "--screen 508MM --resolution 800X600 --distance 50cm",
        ),
    ] {
        assert!(folder.rendered(first) == folder.rendered(second), "{first} and {second}");
    }
}

#[test]
fn a_marked_scale_holds_unless_told_otherwise() {
    let folder = Folder::new();
    folder.picture("shot@2x.png", 0);
    assert!(
        folder.run("render shot@2x.png -o a.png").err.contains("90 ppd (scale 2, from the name)")
    );
    assert!(folder.run("render a.png").err.contains("90 ppd (scale 2, from the dpi mark)"));
    assert!(folder.run("render shot@2x.png --scale 1").err.contains("45 ppd"));
}

#[test]
fn an_option_of_another_mode_gives_a_warning() {
    assert!(
        Folder::new().run("render page.png --grid polar").err.contains("without --mode sectors")
    );
}

#[test]
fn the_gpu_is_used_when_asked_for() {
    assert!(Folder::new().run("render page.png --backend gpu").err.contains("on GPU"));
}

#[test]
fn bad_values_are_named_and_nothing_is_written() {
    let folder = Folder::new();
    for (option, saying) in [
        ("--ppd NaN", "expected a number"),
        ("--ppd 0", "from 2 to 1000"),
        ("--fovea -1", "foveal radius"),
        ("--gaze 1,5,2,5", "expected X,Y"),
        ("--gaze 1e30,0", "expected X,Y"),
        ("--screen 27 --resolution 800x600 --distance 50cm", "with its unit"),
        ("--screen 27in", "--distance"),
        ("--ppd 40 --screen 27in --resolution 800x600 --distance 50cm", "cannot be used with"),
        ("--mode blur", "possible values"),
        ("--background ÿÿÿ", "hex colour"),
    ] {
        folder.fails(&format!("render page.png {option}"), saying);
    }
    assert_eq!(folder.listing("."), ["page.png"]);
}

#[test]
fn completions_and_doctor_print() {
    let folder = Folder::new();
    assert!(folder.run("completions bash").out.contains("--gaze"));
    assert!(folder.run("doctor").out.contains("threads"));
}
