//! The pixels of a live page.

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use askance_browser::{Command, Event, Viewport, decode_frame};

use crate::rig::{BLUE, Browser, GREEN, LONG, RED, eventually, serve};
use crate::{PLAIN, User, VIEWPORT, colour};

/// Green, with a blue square in the far corner, and red and blue lines of one device pixel.
const RULER: &str = "<body bgcolor=lime>
    <div style='position: fixed; right: 0; bottom: 0; width: 20px; height: 20px; background: blue'></div>
    <canvas id=lines height=1 style='display: block; height: 20px; image-rendering: pixelated'></canvas>
    <script>
    clicks = 0;
    onclick = (event) => document.title = [event.x, event.y, ++clicks];
    draw = () => {
        lines.width = 40 * devicePixelRatio;
        lines.style.width = '40px';
        const pen = lines.getContext('2d');
        for (let x = 0; x < lines.width; x++) {
            pen.fillStyle = x % 2 ? 'blue' : 'red';
            pen.fillRect(x, 0, 1, 1);
        }
        matchMedia(`(resolution: ${devicePixelRatio}x)`).onchange = draw;
    };
    draw();
    </script>";

#[track_caller]
fn shows_ruler(user: &mut User, viewport: Viewport) {
    let device = |css: u32| (f64::from(css) * viewport.scale) as u32;
    let image = user.frame(&format!("ruler in {viewport:?}"), |frame| {
        let corner = |inset| {
            colour(&frame.image, device(viewport.width - inset), device(viewport.height - inset))
        };
        frame.viewport == viewport
            && (corner(18), corner(22)) == (BLUE, GREEN)
            && (0..device(40)).all(|x| colour(&frame.image, x, 5) == [RED, BLUE][x as usize % 2])
    });
    assert_eq!([image.width(), image.height()], viewport.pixels());
}

#[test]
fn frames_have_every_device_pixel_in_full_colour_at_any_size_and_scale() {
    let site = serve(&[("/", RULER)]);
    for first_scale in [1.0, 2.0, 1.25] {
        let first = Viewport { scale: first_scale, ..VIEWPORT };
        let mut user = User::with(Browser::new(), &site, first, LONG);
        shows_ruler(&mut user, first);
        let sizes = [(1920, 1080, 1.0), (333, 251, 1.5), (400, 300, 2.0), (800, 600, 1.0)];
        for (clicks, (width, height, scale)) in (1..).zip(sizes) {
            let viewport = Viewport { width, height, scale };
            for narrower in (0..20).rev() {
                user.live.send(Command::Resize(Viewport { width: width - narrower, ..viewport }));
            }
            shows_ruler(&mut user, viewport);
            user.click([120.0 + 60.0 * f64::from(clicks % 2), 60.0]);
            // The count shows that the page was not loaded again.
            user.title(&format!("{},60,{clicks}", 120 + 60 * (clicks % 2)));
        }
    }
}

/// Each row of 100 CSS pixels has its number as its red.
const ROWS: &str = "<script>
    for (let row = 0; row < 250; row++) document.write(`<div style='height: 100px; background: rgb(${row} 0 9)'></div>`)
    </script>";

fn ends_each_scroll_on_the_current_frame(mut user: User) {
    user.sees([0, 0, 9], [50.0, 0.0]);
    for burst in 1..=8 {
        for _ in 0..20 {
            user.live.send(Command::Wheel { at: [50.0; 2], delta: [0.0, 25.0], modifiers: PLAIN });
            user.point([51.0; 2]);
            std::thread::sleep(Duration::from_millis(4));
        }
        user.frame("end of the scroll", |frame| {
            [0, 99].map(|y| colour(&frame.image, 50, y)) == [[5 * burst, 0, 9]; 2]
        });
    }
}

#[test]
fn the_last_frame_of_a_scroll_is_current() {
    let viewport = Viewport { width: 1280, height: 720, scale: 1.0 };
    ends_each_scroll_on_the_current_frame(User::with(
        Browser::new(),
        &serve(&[("/", ROWS)]),
        viewport,
        LONG,
    ));
}

#[test]
#[cfg(target_os = "linux")]
fn so_it_is_in_a_browser_that_does_not_keep_the_last_frame() {
    let (browser, viewport) = (Browser::new(), Viewport { width: 1280, height: 720, scale: 1.0 });
    std::fs::write(browser.program().with_file_name("old"), "").unwrap();
    ends_each_scroll_on_the_current_frame(User::with(
        browser,
        &serve(&[("/", ROWS)]),
        viewport,
        LONG,
    ));
}

#[test]
fn a_page_that_changes_by_itself_is_followed_and_then_wakes_nobody() {
    let page = "<script>
        let step = 0;
        const next = () => {
            document.body.style.background = `rgb(0 ${step} 0)`;
            if ((step += 5) <= 255) requestAnimationFrame(next);
        };
        next();
        </script>";
    let mut user = User::open(&serve(&[("/", page)]));
    user.hears(Event::Loading(false));
    user.sees(GREEN, [9.0; 2]);
    user.point([9.0; 2]);
    user.hears(Event::Cursor("default".into()));
    let is_quiet_while = |action: &dyn Fn()| {
        user.wakes.store(0, SeqCst);
        action();
        std::thread::sleep(Duration::from_millis(1200));
        user.wakes.load(SeqCst) == 0
    };
    eventually("nothing wakes", || is_quiet_while(&|| {}));
    assert!(is_quiet_while(&|| user.point([50.0; 2])));
}

#[test]
fn frames_decode_to_rgba_and_damaged_ones_are_errors() {
    let picture = image::RgbImage::from_fn(3, 2, |x, y| [x as u8, y as u8, 7].into());
    let mut png = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let data = base64_simd::STANDARD.encode_to_string(png.get_ref());
    assert_eq!(
        decode_frame(&data, Vec::new()).unwrap(),
        image::DynamicImage::from(picture).into_rgba8()
    );
    for length in 0..64 {
        assert!(decode_frame(&data[..length], Vec::new()).is_err());
    }
}
