// The library's formula goes through `abs`, whose slope at 0 is 0.
// at: 0 0 -0.75
// value: -0.6931471806
// gradient: 1 2 0.8
// skip: oracle
#[no_mangle]
pub extern "C" fn f(x: *const f64, n: i32) -> f64 {
    let x = unsafe { std::slice::from_raw_parts(x, n as usize) };
    x[0].asinh() + 2.0 * (x[1] as f32).asinh() as f64 + x[2].asinh()
}
