// exp, log and their relatives, from sums and products alone, so that every machine gives the same. They work
// with about 100 bits and round once, so they differ from glibc's only where that is a last bit out.
#pragma once

double precise_exp(double x);
double precise_exp2(double x);
double precise_expm1(double x);
double precise_tanh(double x);
double precise_log(double x);
double precise_log2(double x);
double precise_log10(double x);
double precise_cbrt(double x);
double precise_pow(double x, double y);
