! A float keeps its derivative in a character variable. `rrspacing` is a multiple of its argument.
! at: 3 5
! value: 48
! gradient: 31 9
function f(x, n) bind(c)
  use iso_c_binding
  integer(c_int), value :: n
  real(c_double) :: x(n), f
  character(8) :: bytes
  character(:), allocatable :: record
  bytes = transfer(x(1) * x(2), bytes)
  record = bytes // 'end'
  f = transfer(record(1:8), f) * x(1) + scale(rrspacing(x(1)), -51)
end
