//! The picture is of a page at rest, with all that scrolling brings.

use askance_browser::{Capture, Viewport};
use image::RgbaImage;

use crate::capture::{WINDOW, take};
use crate::colour;
use crate::rig::{BLUE, GREEN, RED, serve};

const BLACK: [u8; 3] = [0; 3];

fn whole() -> Capture {
    Capture { full_page: true, ..WINDOW }
}

/// Down the middle, each colour with its number of rows.
fn bands(image: &RgbaImage) -> Vec<([u8; 3], usize)> {
    let rows: Vec<_> = (0..image.height()).map(|y| colour(image, image.width() / 2, y)).collect();
    rows.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
}

#[test]
fn animations_are_finished_and_endless_ones_are_not_waited_for() {
    let page = include_str!("../cases/fade.html").replace(".8s .8s", "600s 600s")
        + "<p style='position: fixed; top: 0; width: 9px; height: 9px; animation: f 1s infinite'></p>";
    let site = serve(&[("/", &page)]);
    assert_eq!(bands(&take(&site, WINDOW).unwrap().image), [(BLACK, 300)]);
}

#[test]
fn what_appears_on_scrolling_is_shown() {
    let observed = include_str!("../cases/io.html");
    let vanishing = observed.replace(
        r#"x.isIntersecting&&x.target.classList.add("v")"#,
        r#"x.target.classList.toggle("v",x.isIntersecting)"#,
    );
    assert_ne!(vanishing, observed);
    let site = serve(&[
        ("/reveal", include_str!("../cases/reveal.html")),
        ("/io", observed),
        ("/vanishing", &vanishing),
    ]);
    for path in ["/reveal", "/io", "/vanishing"] {
        assert_eq!(
            bands(&take(&(site.clone() + path), whole()).unwrap().image),
            [(BLACK, 2000)],
            "{path}"
        );
    }
}

#[test]
fn all_of_a_long_page_loads_and_an_endless_one_is_cut() {
    let long = "<script>
        const seen = new IntersectionObserver(all => all.forEach(it => it.isIntersecting && (it.target.style.background = 'black')));
        for (let n = 0; n < 100; n++) seen.observe(document.body.appendChild(Object.assign(document.createElement('div'), { style: 'height: 300px' })))
        </script>";
    let endless = "<script>(onscroll = () => document.body.insertAdjacentHTML('beforeend', '<div style=\"height: 3000px; background: black\"></div>'))()</script>";
    let site = serve(&[("/long", long), ("/endless", endless)]);
    let viewport = Viewport { width: 200, height: 300, scale: 1.0 };
    let long = take(&format!("{site}/long"), Capture { viewport, ..whole() }).unwrap();
    assert_eq!((bands(&long.image), long.cut_at), (vec![(BLACK, 30_000)], None));
    let viewport = Viewport { height: 2000, ..viewport };
    let endless = take(&format!("{site}/endless"), Capture { viewport, ..whole() }).unwrap();
    let cut = endless.cut_at.unwrap();
    assert!(cut >= 20_000.0 && bands(&endless.image) == [(BLACK, cut as usize)], "{cut}");
}

#[test]
fn a_page_that_scrolls_inside_an_element_is_unrolled() {
    let page = "<style>html, body { height: 100%; overflow: hidden } body > div { position: fixed; inset: 0; display: flex; flex-direction: column }
        header, footer { flex: 0 0 50px; background: blue } main { flex: 1; overflow: auto }</style>
        <div><header></header><main><div style='height: 100%; background: lime'></div><div style='height: 700px; background: black'></div>
        <div id=last style='height: 100px'></div></main><footer></footer></div>
        <script>new IntersectionObserver(([it]) => it.isIntersecting && (last.style.background = 'red')).observe(last)</script>";
    let whole =
        take(&serve(&[("/", page)]), Capture { look_at: vec!["#last".into()], ..whole() }).unwrap();
    assert_eq!(
        bands(&whole.image),
        [(BLUE, 50), (GREEN, 200), (BLACK, 700), (RED, 100), (BLUE, 50)]
    );
    assert_eq!(whole.looked_at, [[200.0, 1000.0]]);
}
