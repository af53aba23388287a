//! A test that every shader translates for Vulkan, DirectX 12 and Metal, within WebGPU's default limits.

use std::collections::BTreeSet;
use std::sync::Arc;

use askance_model::Plan;
use askance_model::frame::Depth;
use askance_model::observer::Observer;
use askance_model::settings::{Grid, Mode, Settings, Viewing};
use askance_model::units::Size;
use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, TypeFlags, ValidationFlags, Validator};
use naga::{AddressSpace, Block, Expression, Function, Handle, Module, Statement, TypeInner};
use rayon::prelude::*;

use crate::{Engine, Gpu, wait_for};

fn every_setting() -> Vec<Settings> {
    let with = |mode, change: &dyn Fn(&mut Settings)| {
        let mut settings = Settings::default();
        settings.mode = mode;
        change(&mut settings);
        settings
    };
    let mut all = vec![with(Mode::Sectors, &|it| it.grid = Grid::Rect)];
    all.extend(Mode::ALL.iter().map(|&mode| with(mode, &|_| {})));
    // Density decides the numbers of layers and of taps.
    all.extend(
        [4.0, 28.0, 160.0].map(|ppd| with(Mode::Glance, &|it| it.viewing = Viewing::Ppd(ppd))),
    );
    for observer in ["age-70".parse().unwrap(), Observer::measured(&[[3.0, 3.0, 10.0]]).unwrap()] {
        let modes = [Mode::Contrast, Mode::Texture, Mode::Glance];
        all.extend(modes.map(|mode| with(mode, &|it| it.observer = observer.clone())));
    }
    all
}

/// The device has the default limits, so making the engines also checks the number and kinds of bindings.
fn every_source() -> Vec<String> {
    let mut gpu = wait_for(Gpu::open(true)).unwrap();
    gpu.stand_in = Some("@compute @workgroup_size(1) fn main() {}");
    let (gpu, size) = (Arc::new(gpu), Size::new(64, 48));
    for settings in every_setting() {
        let plan = Plan::new(&settings, size).unwrap();
        for depth in [Depth::U8, Depth::F32] {
            let engine = Engine::new(gpu.clone(), plan.clone(), size, depth).unwrap();
            if settings.mode == Mode::Mip {
                engine.snapshots().unwrap();
            }
        }
    }
    gpu.pipelines.lock().unwrap().keys().cloned().collect()
}

fn parsed(source: &str) -> (Module, ModuleInfo) {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|it| panic!("{}", it.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    (module, info.unwrap_or_else(|it| panic!("{}", it.emit_to_string(source))))
}

/// wgpu does not check workgroup memory, but browsers do.
fn past_limits(module: &Module) -> Option<String> {
    let (limits, [x, y, z]) = (wgpu::Limits::defaults(), module.entry_points[0].workgroup_size);
    let shared =
        module.global_variables.iter().filter(|(_, it)| it.space == AddressSpace::WorkGroup);
    let bytes: u32 = shared
        .map(|(_, it)| module.types[it.ty].inner.size(module.to_ctx()).next_multiple_of(16))
        .sum();
    let fits = bytes <= limits.max_compute_workgroup_storage_size
        && x * y * z <= limits.max_compute_invocations_per_workgroup
        && x <= limits.max_compute_workgroup_size_x
        && y <= limits.max_compute_workgroup_size_y
        && z <= limits.max_compute_workgroup_size_z;
    (!fits).then(|| format!("a workgroup of {x}x{y}x{z} with {bytes} bytes"))
}

/// What FXC, which wgpu uses on DirectX 12 unless it finds DXC, accepts only if it can unroll a loop or prove
/// that all threads take one path; and atomics in workgroup memory, which it takes for uninitialised.
fn risks_for_fxc(module: &Module, info: &ModuleInfo) -> Vec<String> {
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let mut risks = Vec::new();
    for (_, variable) in
        module.global_variables.iter().filter(|it| it.1.space == AddressSpace::WorkGroup)
    {
        if !info[variable.ty].contains(TypeFlags::CONSTRUCTIBLE) {
            risks.push(format!("{} holds atomics", variable.name.as_deref().unwrap_or_default()));
        }
    }
    for (function, info) in
        functions.chain([(&module.entry_points[0].function, info.get_entry_point(0))])
    {
        let is_indexable = |pointer: Handle<Expression>| {
            let target = info[pointer].ty.inner_with(&module.types).pointer_base_type();
            target.is_some_and(|it| matches!(it.inner_with(&module.types), TypeInner::Array { .. }))
        };
        let is_component = |mut pointer| loop {
            match function.expressions[pointer] {
                Expression::Access { base, .. } if !is_indexable(base) => return true,
                Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                    pointer = base
                }
                _ => return false,
            }
        };
        let (name, mut may_have_returned) = (function.name.as_deref().unwrap_or_default(), false);
        for (statement, is_nested) in statements(&function.body, false) {
            match *statement {
                Statement::Store { pointer, .. } if is_component(pointer) => {
                    risks.push(format!("{name} writes to a vector or matrix by a variable index"));
                }
                Statement::Return { .. } => may_have_returned |= is_nested,
                _ if (is_nested || may_have_returned) && is_barrier(module, statement) => {
                    risks.push(format!("{name} has a barrier that not every path reaches"));
                }
                _ => {}
            }
        }
    }
    risks
}

fn is_barrier(module: &Module, statement: &Statement) -> bool {
    let has_one = |function: &Function| {
        statements(&function.body, false).iter().any(|it| is_barrier(module, it.0))
    };
    match *statement {
        Statement::Call { function, .. } => has_one(&module.functions[function]),
        _ => matches!(
            statement,
            Statement::ControlBarrier(_) | Statement::WorkGroupUniformLoad { .. }
        ),
    }
}

/// In order, each with whether it is within a branch or a loop.
fn statements<'a>(block: &'a Block, is_nested: bool) -> Vec<(&'a Statement, bool)> {
    let expand = |statement: &'a Statement| match statement {
        Statement::Block(inner) => statements(inner, is_nested),
        Statement::If { accept: first, reject: second, .. }
        | Statement::Loop { body: first, continuing: second, .. } => {
            [statements(first, true), statements(second, true)].concat()
        }
        Statement::Switch { cases, .. } => {
            cases.iter().flat_map(|it| statements(&it.body, true)).collect()
        }
        _ => vec![(statement, is_nested)],
    };
    block.iter().flat_map(expand).collect()
}

/// Gives the HLSL.
fn translate(module: &Module, info: &ModuleInfo) -> Result<String, Box<dyn std::error::Error>> {
    spv::write_vec(module, info, &Default::default(), None)?;
    let metal = msl::Options { lang_version: (2, 0), ..Default::default() };
    msl::write_string(module, info, &metal, &Default::default())?.1.entry_point_names.remove(0)?;
    // The default shader model, 5.1, is FXC's.
    let direct = hlsl::Options {
        force_loop_bounding: false,
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &direct, &Default::default())
        .write(module, info, None)?
        .entry_point_names
        .remove(0)?;
    Ok(text)
}

/// `ASKANCE_HLSL` names a folder in which to keep the HLSL, for a compiler of your own.
#[test]
fn every_shader_translates_within_the_default_limits() {
    let sources = every_source();
    for file in std::fs::read_dir("src/shaders").unwrap().map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(sources.iter().any(|source| source.contains(&text)), "no shader here has {file:?}");
    }
    let check = |(index, source): (usize, &String)| {
        let (module, info) = parsed(source);
        let hlsl = translate(&module, &info).unwrap_or_else(|error| panic!("{error} in\n{source}"));
        if let Ok(folder) = std::env::var("ASKANCE_HLSL") {
            std::fs::write(format!("{folder}/{index}.hlsl"), hlsl).unwrap();
        }
        past_limits(&module).into_iter().chain(risks_for_fxc(&module, &info))
    };
    let faults: BTreeSet<_> = sources.par_iter().enumerate().flat_map_iter(check).collect();
    assert_eq!(faults, BTreeSet::new());
}

#[test]
fn faults_are_found() {
    let (module, info) = parsed(
        "var<workgroup> large: array<u32, 4097>;
        var<workgroup> counts: array<atomic<u32>, 1>;
        fn meet() { workgroupBarrier(); }
        fn early(thread: u32) { if thread == 0 { return; } meet(); }
        @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) thread: u32) {
            var four: vec4u;
            four[thread] = 1;
            large[thread] = four.x;
            early(thread);
        }",
    );
    assert_eq!(past_limits(&module).unwrap(), "a workgroup of 8x1x1 with 16416 bytes");
    assert_eq!(
        risks_for_fxc(&module, &info),
        [
            "counts holds atomics",
            "early has a barrier that not every path reaches",
            "main writes to a vector or matrix by a variable index"
        ]
    );
}
