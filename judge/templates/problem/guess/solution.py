"""The reference: a binary search."""

low, high, reply = 1, int(input()), ""
while reply != "correct":
    guess = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    if reply == "lower":
        high = guess - 1
    else:
        low = guess + 1
