#include <stdio.h>
#include <string.h>

static char text[1001], word[1001];

int main(void) {
    scanf("%1000s %1000s", text, word);
    int count = 0, length = strlen(word);
    for (int i = 0; text[i]; i++) count += strncmp(text + i, word, length) == 0;
    printf("%d\n", count);
}
