//! Where frames and events wait for their reader.

use std::collections::VecDeque;
use std::mem::discriminant;
use std::sync::Mutex;

use crate::{BrowserError, Event, PageFrame, lock};

pub struct Outlet {
    frame: Mutex<Option<PageFrame>>,
    /// The memory of a frame that is done with.
    pub spare: Mutex<Vec<u8>>,
    events: Mutex<VecDeque<Event>>,
    /// The last event of each kind that describes a state.
    states: Mutex<Vec<Event>>,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Outlet {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let states = Mutex::new(vec![Event::Loading(false)]);
        Self {
            frame: Mutex::default(),
            spare: Mutex::default(),
            events: Mutex::default(),
            states,
            wake: Box::new(wake),
        }
    }

    pub fn show(&self, frame: PageFrame) {
        let unseen = lock(&self.frame).replace(frame);
        (self.wake)();
        if let Some(unseen) = unseen {
            *lock(&self.spare) = unseen.image.into_raw();
        }
    }

    pub fn tell(&self, event: Event) {
        lock(&self.events).push_back(event);
        (self.wake)();
    }

    pub fn complain(&self, error: BrowserError) {
        self.tell(Event::Problem(error));
    }

    /// Tells of a state only if it has changed.
    pub fn update(&self, state: Event) {
        let mut states = lock(&self.states);
        if !states.contains(&state) {
            states.retain(|old| discriminant(old) != discriminant(&state));
            states.push(state.clone());
            drop(states);
            self.tell(state);
        }
    }

    pub fn take_frame(&self) -> Option<PageFrame> {
        lock(&self.frame).take()
    }

    pub fn next_event(&self) -> Option<Event> {
        lock(&self.events).pop_front()
    }
}
