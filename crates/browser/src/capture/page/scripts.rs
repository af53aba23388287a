//! Calling askance's scripts in a tab's frames, where the page's own cannot have changed the built-ins.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Page;
use crate::protocol::{Argument, Called, Receiver, Request, World};
use crate::{BrowserError, Cause};

const SCRIPTS: &str = concat!(
    include_str!("../scripts/elements.js"),
    include_str!("../scripts/listing.js"),
    include_str!("../scripts/locate.js"),
    include_str!("../scripts/settle.js"),
    include_str!("../scripts/steps.js"),
    include_str!("../scripts/tour.js"),
);

#[derive(Clone, Deserialize)]
pub struct Frame {
    pub id: String,
    #[serde(rename = "parentId")]
    pub parent: Option<String>,
    /// A frame from another site has a session of its own.
    #[serde(skip)]
    session: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tree {
    frame: Frame,
    #[serde(default)]
    child_frames: Vec<Tree>,
}

impl Tree {
    fn list(self, session: &str, frames: &mut Vec<Frame>) {
        frames.push(Frame { session: session.into(), ..self.frame });
        self.child_frames.into_iter().for_each(|child| child.list(session, frames));
    }
}

impl Page {
    pub fn main_frame(&self) -> Frame {
        Frame { id: self.tab.frame.clone(), parent: None, session: self.tab.session.clone() }
    }

    /// All of the tab's, the main one first.
    pub fn frames(&mut self) -> Result<Vec<Frame>, BrowserError> {
        let mut frames = Vec::new();
        for session in [vec![self.tab.session.clone()], self.tab.frame_sessions.clone()].concat() {
            match self.ask_in::<Value>(&session, Request::FrameTree) {
                Ok(mut reply) => Tree::deserialize(reply["frameTree"].take())
                    .map_err(Cause::protocol)?
                    .list(&session, &mut frames),
                // It has just gone.
                Err(BrowserError { cause: Cause::Protocol(_), .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(frames)
    }

    /// `function` is a name in `scripts/`, and `arguments` a list.
    pub fn run<T: DeserializeOwned>(
        &mut self,
        function: &str,
        arguments: Value,
    ) -> Result<T, BrowserError> {
        self.run_in(&self.main_frame(), function, arguments)
    }

    pub fn run_in<T: DeserializeOwned>(
        &mut self,
        frame: &Frame,
        function: &str,
        arguments: Value,
    ) -> Result<T, BrowserError> {
        let world: World = self.ask_in(&frame.session, Request::world(&frame.id))?;
        self.call(&frame.session, world.into(), function, arguments)
    }

    /// With the element of `outer` that holds `inner` as `this`.
    pub fn run_on_owner<T: DeserializeOwned>(
        &mut self,
        inner: &Frame,
        outer: &Frame,
        function: &str,
        arguments: Value,
    ) -> Result<T, BrowserError> {
        let session = &outer.session;
        let World { execution_context_id } = self.ask_in(session, Request::world(&outer.id))?;
        let mut owner: Value = self.ask_in(session, Request::FrameOwner { frame_id: &inner.id })?;
        let backend_node_id = owner["backendNodeId"].take();
        let mut node: Value =
            self.ask_in(session, Request::ResolveNode { backend_node_id, execution_context_id })?;
        self.call(
            session,
            Receiver::ObjectId(node["object"]["objectId"].take()),
            function,
            arguments,
        )
    }

    fn call<T: DeserializeOwned>(
        &mut self,
        session: &str,
        receiver: Receiver,
        function: &str,
        value: Value,
    ) -> Result<T, BrowserError> {
        let source =
            format!("function (given) {{ {SCRIPTS}\nreturn {function}.apply(this, given); }}");
        Ok(self
            .ask_in::<Called>(session, Request::call(&source, &[Argument { value }], receiver))?
            .value()?)
    }
}
