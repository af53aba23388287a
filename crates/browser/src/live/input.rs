//! Pointer and key input, sent one event at a time so that it keeps its order and never piles up.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::connection::Connection;
use crate::protocol::{MouseEvent, Request};
use crate::{Button, Command, Modifiers, keys};

/// Presses this close, in time and in CSS pixels, make a double click. Windows' defaults.
const DOUBLE_CLICK: (Duration, f64) = (Duration::from_millis(500), 4.0);

#[derive(Default)]
pub struct Input {
    queue: VecDeque<(Command, Instant)>,
    /// The request that the page has yet to answer, and since when; no time once reported overdue.
    unanswered: Option<(u64, Option<Instant>)>,
    held: Vec<Button>,
    last_press: Option<Press>,
}

#[derive(Clone, Copy)]
struct Press {
    button: Button,
    at: [f64; 2],
    given: Instant,
    count: u8,
}

impl Input {
    /// A page that is not listening is given only releases, later, so that nothing sticks.
    pub fn push(&mut self, mut command: Command, given: Instant, is_listening: bool) {
        use Command::{Button, Key, Leave, Move, Wheel};
        let is_release =
            matches!(command, Button { pressed: false, .. } | Key { pressed: false, .. });
        if !is_listening && !is_release {
            return;
        }
        let motions = self.queue.iter().rev();
        let mut motions =
            motions.take_while(|(old, _)| matches!(old, Move { .. } | Leave | Wheel { .. }));
        let superseded = motions.position(|(old, _)| match (old, &mut command) {
            (Move { .. } | Leave, Move { .. } | Leave) => true,
            (Wheel { delta: old, modifiers: before, .. }, Wheel { delta, modifiers, .. })
                if before == modifiers =>
            {
                *delta = [delta[0] + old[0], delta[1] + old[1]];
                true
            }
            _ => false,
        });
        // It keeps its place, so that moving cannot hold up scrolling, nor scrolling moving.
        match superseded.map(|from_end| self.queue.len() - 1 - from_end) {
            Some(index) => self.queue[index].0 = command,
            None => self.queue.push_back((command, given)),
        }
    }

    /// `zoom` is the browser's units per CSS pixel. With `is_finger`, the left button is a touch.
    pub fn send_next(
        &mut self,
        connection: &mut Connection,
        session: &str,
        zoom: f64,
        is_finger: bool,
    ) {
        while self.unanswered.is_none()
            && let Some((command, given)) = self.queue.pop_front()
        {
            let request = self.request(command, given, zoom);
            if let Some(request) = if is_finger { request.and_then(as_touch) } else { request } {
                self.unanswered = Some((connection.send(session, request), Some(Instant::now())));
            }
        }
    }

    pub fn answered(&mut self, id: u64) {
        self.unanswered.take_if(|(asked, _)| *asked == id);
    }

    /// For when the page that the input was meant for has gone.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    pub fn waiting_since(&self) -> Option<Instant> {
        self.unanswered?.1
    }

    pub fn restart_clock(&mut self) {
        self.unanswered = self.unanswered.map(|(id, _)| (id, Some(Instant::now())));
    }

    /// True once for each request that is kept waiting too long.
    pub fn becomes_overdue(&mut self, timeout: Duration) -> bool {
        let since = self.unanswered.as_mut().map(|(_, since)| since);
        since.and_then(|since| since.take_if(|since| since.elapsed() >= timeout)).is_some()
    }

    pub fn is_overdue(&self) -> bool {
        matches!(self.unanswered, Some((_, None)))
    }

    fn request(&mut self, command: Command, given: Instant, zoom: f64) -> Option<Request<'static>> {
        let mouse = |input: &Self, r#type, [x, y]: [f64; 2], modifiers| MouseEvent {
            r#type,
            x: x * zoom,
            y: y * zoom,
            modifiers: keys::bits(modifiers),
            button: input.held.first().map_or("none", |button| name_and_bit(*button).0),
            buttons: input.held.iter().map(|button| name_and_bit(*button).1).sum(),
            ..MouseEvent::default()
        };
        Some(match command {
            Command::Move { at, modifiers } => {
                Request::Mouse(mouse(self, "mouseMoved", at, modifiers))
            }
            Command::Leave if self.held.is_empty() => {
                Request::Mouse(mouse(self, "mouseMoved", [-1.0 / zoom; 2], Modifiers::default()))
            }
            Command::Wheel { at, delta: [delta_x, delta_y], modifiers } => {
                Request::Mouse(MouseEvent {
                    delta_x,
                    delta_y,
                    ..mouse(self, "mouseWheel", at, modifiers)
                })
            }
            Command::Button { at, button, pressed, modifiers } => {
                let was_held = self.held.contains(&button);
                self.held.retain(|held| *held != button);
                if pressed {
                    self.press(button, at, given);
                } else if !was_held {
                    return None;
                }
                Request::Mouse(MouseEvent {
                    button: name_and_bit(button).0,
                    click_count: self.last_press.map_or(1, |press| press.count),
                    ..mouse(
                        self,
                        if pressed { "mousePressed" } else { "mouseReleased" },
                        at,
                        modifiers,
                    )
                })
            }
            Command::Key { key, pressed, modifiers } => {
                Request::Key(keys::event(key, pressed, modifiers))
            }
            Command::Paste(text) => Request::InsertText { text },
            Command::Copy => Request::Key(keys::event("Copy".into(), true, Modifiers::default())),
            _ => return None,
        })
    }

    fn press(&mut self, button: Button, at: [f64; 2], given: Instant) {
        let repeated = self.last_press.filter(|last| {
            last.button == button
                && given.duration_since(last.given) <= DOUBLE_CLICK.0
                && (at[0] - last.at[0]).hypot(at[1] - last.at[1]) <= DOUBLE_CLICK.1
        });
        let count = repeated.map_or(1, |last| last.count % 3 + 1);
        self.last_press = Some(Press { button, at, given, count });
        self.held.push(button);
    }
}

/// A finger cannot hover, and has one button. The wheel still scrolls.
fn as_touch(request: Request) -> Option<Request> {
    let Request::Mouse(MouseEvent { r#type, x, y, button, .. }) = request else {
        return Some(request);
    };
    match (r#type, button) {
        ("mouseWheel", _) => Some(request),
        ("mousePressed", "left") => Some(Request::touch("touchStart", Some([x, y]))),
        ("mouseMoved", "left") => Some(Request::touch("touchMove", Some([x, y]))),
        ("mouseReleased", "left") => Some(Request::touch("touchEnd", None)),
        _ => None,
    }
}

fn name_and_bit(button: Button) -> (&'static str, u8) {
    match button {
        Button::Left => ("left", 1),
        Button::Right => ("right", 2),
        Button::Middle => ("middle", 4),
    }
}
