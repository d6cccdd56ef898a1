// A panic's payload carries no derivative to `catch_unwind`.
// REQUIRES: rustc
// RUN: %exits 1 irxc %s --grad f --wrt x -o %t.o 2>&1 | FileCheck %s
// CHECK: error: this throws an exception that holds values with derivatives

#[no_mangle]
pub fn f(x: f64) -> f64 {
    match std::panic::catch_unwind(|| if x > 0.0 { std::panic::panic_any(x * x) } else { x }) {
        Ok(value) => value,
        Err(payload) => x * payload.downcast_ref::<f64>().unwrap(),
    }
}
