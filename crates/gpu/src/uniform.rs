//! Structs that shaders read, and the check that both sides lay them out alike.

/// Each field's name and offset in bytes.
pub type Fields = &'static [(&'static str, usize)];

pub trait Uniform: bytemuck::NoUninit {
    const FIELDS: Fields;
}

/// Declares a struct whose fields have the names and the order of one in a shader.
macro_rules! uniform {
    ($visibility:vis struct $name:ident { $($field:ident: $kind:ty),+ $(,)? }) => {
        #[repr(C)]
        #[derive(Clone, Copy, bytemuck::NoUninit)]
        $visibility struct $name {
            $(pub $field: $kind,)+
        }

        impl crate::uniform::Uniform for $name {
            const FIELDS: crate::uniform::Fields = &[$((stringify!($field), std::mem::offset_of!($name, $field))),+];
        }
    };
}
pub(crate) use uniform;

// In eye.wgsl.
uniform! {
    pub struct View {
        position: [f32; 3],
        degrees_per_pixel: f32,
        sight: [f32; 3],
        fovea: f32,
        fine_window: [i32; 4],
        gaze: [f32; 2],
        origin: [f32; 2],
        size: [f32; 2],
        seed: u32,
        stale_from: u32,
        frame: u32,
    }
}

/// Panics unless the shader's `View` and `Stage` lie as the host writes them. Debug builds, and so all
/// tests, call it for every shader that they compile.
#[cfg(all(debug_assertions, not(target_family = "wasm")))]
pub fn assert_layouts(source: &str, stage: Fields) {
    use wgpu::naga::{TypeInner, front::wgsl};
    let module =
        wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    for (name, written) in [("View", View::FIELDS), ("Stage", stage)] {
        let declared = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some(name));
        if let Some(TypeInner::Struct { members, .. }) = declared.map(|(_, kind)| &kind.inner) {
            let read = members
                .iter()
                .map(|it| (it.name.as_deref().unwrap_or_default(), it.offset as usize));
            assert_eq!(
                read.collect::<Vec<_>>(),
                written,
                "the shader and the host differ on {name}"
            );
        }
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "differ on Stage"]
    fn a_vector_that_the_shader_aligns_is_caught() {
        uniform! { struct Packed { level: u32, corner: [f32; 2] } }
        assert_layouts("struct Stage { level: u32, corner: vec2f }", Packed::FIELDS);
    }
}
