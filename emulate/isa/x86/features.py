"""The extensions of x86-64 that generated code uses. Every check of the CPU is made from these.

The tests have an assembler take the code with exactly a target's features, and with no fewer.
"""

from ..machine import Feature

# The keys are Linux's names, and a package names its kernels for the first.
# Each mask is for EBX, after CPUID with EAX = 7 and ECX = 0.
SCALAR = {
    "adx": Feature("ADX", "adx", 1 << 19),
    "bmi1": Feature("BMI1", "bmi", 1 << 3),
    "bmi2": Feature("BMI2", "bmi2", 1 << 8),
}
WITH_IFMA = SCALAR | {
    "avx512f": Feature("AVX-512 F", "avx512f", 1 << 16),
    "avx512bw": Feature("AVX-512 BW", "avx512bw", 1 << 30),
    "avx512ifma": Feature("AVX-512 IFMA", "avx512ifma", 1 << 21),
}
