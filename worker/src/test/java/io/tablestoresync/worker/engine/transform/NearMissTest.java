package io.tablestoresync.worker.engine.transform;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NearMissTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
        email,        emial,       true
        email,        emali,       true
        email,        emai,        true
        email,        mail,        true
        email,        emsil,       true
        email,        emaik,       true
        email,        E-Mail,      true
        phone_number, phoneNumber, true
        home_address, home_adress, true
        ssn,          sns,         true
        email,        email,       false
        email,        email2,      false
        email,        email_md5,   false
        line1,        line2,       false
        line1,        lines,       false
        temp_c,       temp_f,      false
        temp,         temp_c,      false
        origin,       region,      false
        day,          pay,         false
        ds,           sd,          false
        a,            b,           false
        """)
    void detectsTyposButNotRelatedNames(String name, String otherName, boolean expected) {
        assertThat(NearMiss.isNearMiss(name, otherName)).isEqualTo(expected);
        assertThat(NearMiss.isNearMiss(otherName, name)).isEqualTo(expected);
    }
}
