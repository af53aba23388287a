//! A moving gaze takes no new picture memory on the CPU. This file has an allocator of its own.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use askance::{Backend, Mode, Picture, Renderer, Settings};

struct Counting(AtomicUsize);

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static BYTES: Counting = Counting(AtomicUsize::new(0));

#[test]
fn a_moving_gaze_allocates_nothing() {
    let (samples, mut output) = (vec![90_u8; 640 * 480], vec![0; 640 * 480 * 4]);
    let picture = Picture::new(&samples, 640, 480, askance::Layout::Grey).unwrap();
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        for &mode in Mode::ALL {
            let mut settings = Settings::default();
            settings.mode = mode;
            let mut prepared =
                Renderer::new(Backend::Cpu).unwrap().prepare(&picture, &settings).unwrap();
            prepared.render_into([0.0; 2], &mut output).unwrap();
            let before = BYTES.0.load(Relaxed);
            prepared.render_into([500.0, 300.0], &mut output).unwrap();
            assert_eq!(BYTES.0.load(Relaxed) - before, 0, "{mode}");
        }
    });
}
