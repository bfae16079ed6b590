#set page(width: 16cm, height: auto)
First $ x_(i_j)^(2^n) + a_(k+1) != e^(-x^2/2) - 1.5 $
Then $ (a/b + 1)/(c/d) <= sqrt(1/(1 + sqrt(y))) + root(3, x) $
Then $ sum_(i=1)^n product_(j=1)^i a_j >= integral_0^1 t^2 dif t + max_k a_k $
Then $ (1 + 1/n)^n < abs(a/b - floor(x/2)) $
Then $ hat(mu) + macron(x)_n + tilde(y) = binom(n, k) epsilon + log(1 + gamma) $
Then $ |x| = cases(x & quad "if" x >= 0, -x & quad "otherwise") $
Then $ mat(1, -2; a, x^2) = A^top upright(bold(B C)) $
Then $ EE[(X - EE[X | Y])^2] <= op("Var")(X) + norm(v)_oo $
In a line of text we have $1/n sum_(i=1)^n x_i^2 >= sqrt(a b)$, and also $f'(x) = n! - (y^*)^2$ and
$a, b in RR$ hold.
