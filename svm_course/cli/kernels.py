"""Run the lessons on the Python that the course is installed in."""

from ipykernel.kernelspec import RESOURCES
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpec, KernelSpecManager


class OwnPython(KernelSpecManager):
    """The lessons ask for the kernel "python3", a name that any other Python may have registered.

    Here that name always means the running Python. Kernels with other names are left as they are.
    """

    def find_kernel_specs(self) -> dict[str, str]:
        return super().find_kernel_specs() | {NATIVE_KERNEL_NAME: RESOURCES}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name.lower() == NATIVE_KERNEL_NAME:
            return self._get_kernel_spec_by_name(NATIVE_KERNEL_NAME, RESOURCES)
        return super().get_kernel_spec(kernel_name)
