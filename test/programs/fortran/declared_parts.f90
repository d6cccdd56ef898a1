! Objects of a declared type that take their part of a larger polymorphic one, and keep their bounds.
! at: 0.5 2 3
! value: 16.25
! gradient: 3 3.5 8
module declared_parts_types
  implicit none
  type :: body
    real(8) :: mass
    real(8), allocatable :: path(:)
  end type
  type, extends(body) :: charged_body
    real(8) :: charge = 5
  end type
  type :: system
    type(body) :: bodies(3)
    real(8) :: scale
  end type
contains
  subroutine take(to, from)
    type(body), allocatable, intent(inout) :: to(:)
    class(body), intent(in) :: from(:)
    to = from
  end subroutine
end module

function f(x, n) bind(c) result(y)
  use iso_c_binding
  use declared_parts_types
  implicit none
  integer(c_int), value :: n
  real(c_double), intent(in) :: x(n)
  real(c_double) :: y
  class(body), allocatable :: whole(:)
  type(body), allocatable :: sourced(:), assigned(:)
  type(body), pointer :: pointed(:)
  type(system) :: built
  allocate(charged_body :: whole(n))
  whole%mass = x
  allocate(sourced, source=whole)
  allocate(pointed, source=whole)
  allocate(assigned(0:n - 1))
  call take(assigned, whole)
  built = system(scale=x(1), bodies=whole)
  y = built%scale * built%bodies(2)%mass + sourced(2)%mass * sourced(3)%mass + pointed(3)%mass**2 + assigned(0)%mass**2
  deallocate(pointed)
end function
