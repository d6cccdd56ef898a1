! Wide strings are cut and padded by characters.
! at: 2
! value: 52
! gradient: 52
function f(x, n) bind(c)
  use iso_c_binding
  integer(c_int), value :: n
  real(c_double) :: x(n), f
  character(kind=4, len=:), allocatable :: short(:), made
  character(kind=4, len=5), allocatable :: long(:)
  character(kind=4, len=5) :: shifted(2)
  short = [4_'ab', 4_'cd']
  long = short
  shifted = eoshift(long, n)
  allocate (character(kind=4, len=6) :: made)
  made(:) = shifted(1)
  f = x(1)**2 * (len_trim(long(2)) + len(long) + len(made) + len_trim(shifted(2)))
  if (made /= 4_'cd' .or. long(1) /= 4_'ab') f = 0
end
