package dev.respite.internal.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Call;
import dev.respite.internal.rules.Route;
import dev.respite.internal.rules.Rulebook;
import dev.respite.platform.Platforms;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class PinterestCategoriesTest {
    @ParameterizedTest(name = "{0} {1}")
    @CsvFileSource(resources = "/pinterest-categories.csv")
    void everyOperationHasTheCategoryOfTheOpenApiFile(String method, String path, String category) {
        Route route =
                Rulebook.stateless(Platforms.PINTEREST).route(Call.of(method, "https://api.pinterest.com/v5" + path));

        assertThat(route.nameOf(PinterestCategories.CATEGORY))
                .isEqualTo(category.equals("ads_conversions") ? category + " 7" : category);
    }
}
